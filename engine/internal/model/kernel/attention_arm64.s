#include "go_asm.h"
#include "textflag.h"

// V31 holds the mask of a word's high half.
#define LOAD_MASK \
	MOVW $0xffff0000, R1; \
	VDUP R1, V31.S4

// SPLIT adds the low halves of four words, times a, to low, and the high ones, times b, to high.
#define SPLIT(words, a, low, b, high) \
	VSHL  $16, words.S4, V28.S4; \
	VAND  V31.B16, words.B16, V29.B16; \
	VFMLA V28.S4, a.S4, low.S4; \
	VFMLA V29.S4, b.S4, high.S4

#define SUMS(F) F(0, R8, V0, V1); F(1, R9, V2, V3); F(2, R10, V4, V5); F(3, R11, V6, V7); F(4, R12, V8, V9); F(5, R13, V10, V11); F(6, R14, V12, V13); F(7, R15, V14, V15)

#define CLEAR(i, page, left, right) \
	VEOR left.B16, left.B16, left.B16; \
	VEOR right.B16, right.B16, right.B16

#define BEGIN(i, page, left, right) \
	MOVD (i*span__size+span_page)(R2), page; \
	ADD  R5, page

#define ADD_FLOATS(i, page, left, right) \
	VLD1.P 32(page), [V24.S4, V25.S4]; \
	VFMLA  V24.S4, V16.S4, left.S4; \
	VFMLA  V25.S4, V16.S4, right.S4

#define ADD_HALVES(i, page, left, right) \
	VLD1.P 32(page), [V24.S4, V25.S4]; \
	SPLIT(V24, V16, left, V17, left); \
	SPLIT(V25, V16, right, V17, right)

// A whole page is written, and the next overwrites what lay past its span.
#define END(i, page, left, right) \
	VST1 [left.S4, right.S4], (R3); \
	MOVD (i*span__size+span_n)(R2), R1; \
	ADD  R1<<2, R3

// func scoreNEON(job *attentionJob)
TEXT ·scoreNEON(SB), NOSPLIT, $0-8
	MOVD job+0(FP), R0
	MOVD attentionJob_spans(R0), R2
	MOVD attentionJob_scores(R0), R3
	MOVD attentionJob_pages(R0), R4
	MOVD attentionJob_offset(R0), R5
	LOAD_MASK

group:
	SUMS(CLEAR)
	SUMS(BEGIN)
	MOVD  attentionJob_q(R0), R6
	MOVD  attentionJob_size(R0), R7
	MOVBU attentionJob_bfloat16(R0), R1
	CBNZ  R1, halves

floats:
	VLD1R.P 4(R6), [V16.S4]
	SUMS(ADD_FLOATS)
	SUBS    $32, R7
	BGT     floats
	B       write

halves:
	VLD2R.P 8(R6), [V16.S4, V17.S4]
	SUMS(ADD_HALVES)
	SUBS    $32, R7
	BGT     halves

write:
	SUMS(END)
	ADD  $(const_spanGroup*span__size), R2
	SUBS $const_spanGroup, R4
	BGT  group
	RET

#define MIX_FOUR(s0, s1, s2, s3) \
	VLD1.P 64(R1), [V24.S4, V25.S4, V26.S4, V27.S4]; \
	VFMLA  V24.S4, V16.S4, s0.S4; \
	VFMLA  V25.S4, V16.S4, s1.S4; \
	VFMLA  V26.S4, V16.S4, s2.S4; \
	VFMLA  V27.S4, V16.S4, s3.S4

#define MIX_FLOATS(s0, s1, s2, s3, s4, s5, s6, s7) \
	MIX_FOUR(s0, s1, s2, s3); \
	MIX_FOUR(s4, s5, s6, s7)

#define MIX_HALVES(s0, s1, s2, s3, s4, s5, s6, s7) \
	VLD1 (R1), [V24.S4, V25.S4, V26.S4, V27.S4]; \
	SPLIT(V24, V16, s0, V16, s4); \
	SPLIT(V25, V16, s1, V16, s5); \
	SPLIT(V26, V16, s2, V16, s6); \
	SPLIT(V27, V16, s3, V16, s7)

// SPANS mixes every slot. R8 is its first panel, and the second lies 1<<shift bytes on.
#define SPANS(MIX, shift, spans, slots) \
spans: \
	MOVD span_page(R2), R8; \
	ADD  R5, R8; \
	MOVD span_n(R2), R9; \
slots: \
	VLD1R.P 4(R3), [V16.S4]; \
	MOVD R8, R1; \
	MIX(V0, V1, V2, V3, V4, V5, V6, V7); \
	ADD  R6<<shift, R8, R1; \
	MIX(V8, V9, V10, V11, V12, V13, V14, V15); \
	ADD  R7>>3, R8; \
	SUBS $1, R9; \
	BNE  slots; \
	ADD  $span__size, R2; \
	SUBS $1, R4; \
	BNE  spans

// func mixNEON(job *attentionJob)
TEXT ·mixNEON(SB), NOSPLIT, $0-8
	MOVD  job+0(FP), R0
	MOVD  attentionJob_spans(R0), R2
	MOVD  attentionJob_scores(R0), R3
	MOVD  attentionJob_pages(R0), R4
	MOVD  attentionJob_offset(R0), R5
	MOVD  attentionJob_second(R0), R6
	MOVD  attentionJob_size(R0), R7
	LOAD_MASK
	MOVD   attentionJob_out(R0), R1
	ADD    R6<<7, R1, R8
	VLD1.P 64(R1), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1   (R1), [V4.S4, V5.S4, V6.S4, V7.S4]
	VLD1.P 64(R8), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1   (R8), [V12.S4, V13.S4, V14.S4, V15.S4]
	MOVBU attentionJob_bfloat16(R0), R1
	CBNZ  R1, halfSpans
	SPANS(MIX_FLOATS, 7, floatSpans, floatSlots)
	B     write
	SPANS(MIX_HALVES, 6, halfSpans, halfSlots)

write:
	MOVD   attentionJob_out(R0), R1
	ADD    R6<<7, R1, R2
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R1)
	VST1   [V4.S4, V5.S4, V6.S4, V7.S4], (R1)
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], 64(R2)
	VST1   [V12.S4, V13.S4, V14.S4, V15.S4], (R2)
	RET
