#include "go_asm.h"
#include "textflag.h"

// Y15 holds the mask of a word's high half.
#define LOAD_MASK \
	VPCMPEQD Y15, Y15, Y15; \
	VPSLLD   $16, Y15, Y15

// SPLIT leaves the low halves of eight words in Y10, and the high ones in Y11.
#define SPLIT(words) \
	VMOVUPS words, Y11; \
	VPSLLD  $16, Y11, Y10; \
	VANDPS  Y15, Y11, Y11

#define PAGES(F) F(0, R8, Y0); F(1, R9, Y1); F(2, R10, Y2); F(3, R11, Y3); F(4, R12, Y4); F(5, R13, Y5); F(6, R14, Y6); F(7, R15, Y7)

#define BEGIN(i, page, sum) \
	MOVQ   (i*span__size+span_page)(BX), page; \
	VXORPS sum, sum, sum

#define ADD_FLOATS(i, page, sum) \
	PREFETCHT1  (page)(DX*1); \
	VFMADD231PS (page)(AX*1), Y8, sum; \
	VFMADD231PS 32(page)(AX*1), Y9, sum

#define ADD_HALVES(i, page, sum) \
	SPLIT((page)(AX*1)); \
	VFMADD231PS Y10, Y8, sum; \
	VFMADD231PS Y11, Y9, sum

#define FETCH(i, page, sum) PREFETCHT1 (page)(DX*1)

#define STEP_OF_HALVES \
	VBROADCASTSS (SI), Y8; \
	VBROADCASTSS 4(SI), Y9; \
	PAGES(ADD_HALVES); \
	ADDQ         $8, SI; \
	ADDQ         $32, AX

// A whole page is written, and the next overwrites what lay past its span.
#define END(i, page, sum) \
	VMOVUPS sum, (DI); \
	MOVQ    (i*span__size+span_n)(BX), AX; \
	LEAQ    (DI)(AX*4), DI

// func scoreAVX2(job *attentionJob)
//
// AX walks the keys of eight pages, and DX their values, which it prefetches.
TEXT ·scoreAVX2(SB), NOSPLIT, $16-8
	MOVQ job+0(FP), CX
	MOVQ attentionJob_spans(CX), BX
	MOVQ attentionJob_scores(CX), DI
	MOVQ attentionJob_pages(CX), AX
	MOVQ AX, left-8(SP)
	LOAD_MASK

group:
	PAGES(BEGIN)
	MOVQ attentionJob_q(CX), SI
	MOVQ attentionJob_offset(CX), AX
	MOVQ attentionJob_size(CX), DX
	ADDQ AX, DX
	MOVQ DX, end-16(SP)
	CMPB attentionJob_bfloat16(CX), $0
	JNE  halves

floats:
	VBROADCASTSS (SI), Y8
	VBROADCASTSS 4(SI), Y9
	PAGES(ADD_FLOATS)
	ADDQ         $8, SI
	ADDQ         $64, AX
	ADDQ         $64, DX
	CMPQ         AX, end-16(SP)
	JLT          floats
	JMP          write

halves:
	PAGES(FETCH)
	STEP_OF_HALVES
	STEP_OF_HALVES
	ADDQ $64, DX
	CMPQ AX, end-16(SP)
	JLT  halves

write:
	PAGES(END)
	ADDQ $(const_spanGroup*span__size), BX
	SUBQ $const_spanGroup, left-8(SP)
	JGT  group
	VZEROUPPER
	RET

#define MIX_FLOATS(row, s0, s1, s2, s3) \
	PREFETCHT1  (row)(R11*1); \
	PREFETCHT1  64(row)(R11*1); \
	VFMADD231PS (row), Y8, s0; \
	VFMADD231PS 32(row), Y8, s1; \
	VFMADD231PS 64(row), Y8, s2; \
	VFMADD231PS 96(row), Y8, s3

#define MIX_HALVES(row, s0, s1, s2, s3) \
	PREFETCHT1  (row)(R11*1); \
	SPLIT((row)); \
	VFMADD231PS Y10, Y8, s0; \
	VFMADD231PS Y11, Y8, s2; \
	SPLIT(32(row)); \
	VFMADD231PS Y10, Y8, s1; \
	VFMADD231PS Y11, Y8, s3

// SPANS mixes every slot. R8 and R9 are its two panels, which lie 1<<shift bytes apart.
#define SPANS(MIX, shift, spans, slots) \
spans: \
	MOVQ span_page(BX), R8; \
	ADDQ attentionJob_offset(CX), R8; \
	MOVQ attentionJob_second(CX), R9; \
	SHLQ $shift, R9; \
	ADDQ R8, R9; \
	MOVQ span_n(BX), AX; \
slots: \
	VBROADCASTSS (SI), Y8; \
	MIX(R8, Y0, Y1, Y2, Y3); \
	MIX(R9, Y4, Y5, Y6, Y7); \
	ADDQ $4, SI; \
	ADDQ R10, R8; \
	ADDQ R10, R9; \
	DECQ AX; \
	JNZ  slots; \
	ADDQ $span__size, BX; \
	DECQ DX; \
	JNZ  spans

#define READ(place, sum) VMOVUPS place, sum
#define WRITE(place, sum) VMOVUPS sum, place

#define OUTPUTS(F) \
	MOVQ attentionJob_out(CX), DI; \
	MOVQ attentionJob_second(CX), AX; \
	SHLQ $7, AX; \
	F((DI), Y0); F(32(DI), Y1); F(64(DI), Y2); F(96(DI), Y3); \
	F((DI)(AX*1), Y4); F(32(DI)(AX*1), Y5); F(64(DI)(AX*1), Y6); F(96(DI)(AX*1), Y7)

// func mixAVX2(job *attentionJob)
//
// R10 is the size of a value, and R11 the way to the next head's keys, which it prefetches.
TEXT ·mixAVX2(SB), NOSPLIT, $0-8
	MOVQ job+0(FP), CX
	MOVQ attentionJob_spans(CX), BX
	MOVQ attentionJob_pages(CX), DX
	MOVQ attentionJob_scores(CX), SI
	MOVQ attentionJob_size(CX), R11
	MOVQ R11, R10
	SHRQ $3, R10
	LOAD_MASK
	OUTPUTS(READ)
	CMPB attentionJob_bfloat16(CX), $0
	JNE  halfSpans
	SPANS(MIX_FLOATS, 7, floatSpans, floatSlots)
	JMP  write
	SPANS(MIX_HALVES, 6, halfSpans, halfSlots)

write:
	OUTPUTS(WRITE)
	VZEROUPPER
	RET
