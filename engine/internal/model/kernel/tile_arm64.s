#include "go_asm.h"
#include "textflag.h"

// A row of the tile is two pairs of vectors, 64 bytes apart.
//
//	R0        the tile, and R1 the byte offset of the first pair within a panel
//	R2 to R7  the rows of a
//	R8, R9    b and its stride
//	R10       steps left
//	R11, R12  the address to prefetch, and its step
//	R13, R14  the row of start or c, and its stride
//	V24-V27   a step of b; V28 a value of a; V29 the mask of a word's high half

// FMLA by lane 0 of V28, which the assembler has no name for.
#define FMLA_A(b, sum) WORD $(0x4f9c1000 | (b)<<5 | (sum))

// Nor has it names for SDOT by lane 0 of V28, for SCVTF, FMUL or MOVI by number.
#define SDOT_A(b, sum) WORD $(0x4f9ce000 | (b)<<5 | (sum))
#define TO_FLOATS(v) WORD $(0x4e21d800 | (v)<<5 | (v))
#define FMUL_BY(by, v) WORD $(0x6e20dc00 | (by)<<16 | (v)<<5 | (v))
#define CLEAR4(v) WORD $(0x4f000400 | (v))

#define ROWS1(F) F(R2, 0, F0, F1, F2, F3)
#define ROWS2(F) ROWS1(F); F(R3, 4, F4, F5, F6, F7)
#define ROWS3(F) ROWS2(F); F(R4, 8, F8, F9, F10, F11)
#define ROWS4(F) ROWS3(F); F(R5, 12, F12, F13, F14, F15)
#define ROWS6(F) ROWS4(F); F(R6, 16, F16, F17, F18, F19); F(R7, 20, F20, F21, F22, F23)

#define READ_START(a, first, s0, s1, s2, s3) \
	FLDPQ (R13), (s0, s1); \
	FLDPQ 64(R13), (s2, s3); \
	ADD   R14, R13

#define WRITE(a, first, s0, s1, s2, s3) \
	FSTPQ (s0, s1), (R13); \
	FSTPQ (s2, s3), 64(R13); \
	ADD   R14, R13

#define MULTIPLY_ADD(a, first, s0, s1, s2, s3) \
	FMOVS.P 4(a), F28; \
	FMLA_A(24, first); \
	FMLA_A(25, first+1); \
	FMLA_A(26, first+2); \
	FMLA_A(27, first+3)

#define CLEAR(a, first, s0, s1, s2, s3) CLEAR4(first); CLEAR4(first+1); CLEAR4(first+2); CLEAR4(first+3)

#define MULTIPLY_BYTES(a, first, s0, s1, s2, s3) \
	FMOVS.P 4(a), F28; \
	SDOT_A(24, first); \
	SDOT_A(25, first+1); \
	SDOT_A(26, first+2); \
	SDOT_A(27, first+3)

#define NOTHING

// After it R8 walks the rows' scales, and R9 and R10 walk start.
#define LOAD_SCALES \
	MOVD tile_colScales(R0), R8; \
	ADD  R1, R8; \
	LOAD_WORDS; \
	MOVD tile_rowScales(R0), R8; \
	MOVD tile_start(R0), R9; \
	ADD  R1, R9; \
	MOVD tile_startStride(R0), R10

#define SCALE_PAIR(at, scales, sums) \
	FLDPQ at(R9), (F30, F31); \
	TO_FLOATS(sums); \
	TO_FLOATS(sums+1); \
	FMUL_BY(scales, sums); \
	FMUL_BY(scales+1, sums+1); \
	FMLA_A(sums, 30); \
	FMLA_A(sums+1, 31); \
	FSTPQ (F30, F31), at(R13)

#define SCALE_AND_WRITE(a, first, s0, s1, s2, s3) \
	FMOVS.P 4(R8), F28; \
	SCALE_PAIR(0, 24, first); \
	SCALE_PAIR(64, 26, first+2); \
	ADD     R10, R9; \
	ADD     R14, R13

#define LOAD_WORDS \
	FLDPQ (R8), (F24, F25); \
	FLDPQ 64(R8), (F26, F27)

#define LOAD_BFLOAT16S \
	FLDPQ (R8), (F26, F27); \
	VSHL  $16, V26.S4, V24.S4; \
	VSHL  $16, V27.S4, V25.S4; \
	VAND  V29.B16, V26.B16, V26.B16; \
	VAND  V29.B16, V27.B16, V27.B16

#define TILE(height, ROWS, BEGIN, LOAD, STEP, FINISH, END, loop, other) \
	CMP  $height, R15; \
	BNE  other; \
	ROWS(BEGIN); \
loop: \
	LOAD; \
	PRFM (R11), PLDL2KEEP; \
	ROWS(STEP); \
	ADD  R9, R8; \
	ADD  R12, R11; \
	SUBS $1, R10; \
	BNE  loop; \
	MOVD tile_c(R0), R13; \
	ADD  R1, R13; \
	MOVD tile_cStride(R0), R14; \
	FINISH; \
	ROWS(END); \
	RET; \
other:

#define HEIGHTS(BEGIN, LOAD, STEP, FINISH, END) \
	TILE(6, ROWS6, BEGIN, LOAD, STEP, FINISH, END, loop6, not6); \
	TILE(4, ROWS4, BEGIN, LOAD, STEP, FINISH, END, loop4, not4); \
	TILE(3, ROWS3, BEGIN, LOAD, STEP, FINISH, END, loop3, not3); \
	TILE(2, ROWS2, BEGIN, LOAD, STEP, FINISH, END, loop2, not2); \
	TILE(1, ROWS1, BEGIN, LOAD, STEP, FINISH, END, loop1, not1); \
	RET

TEXT float32s<>(SB), NOSPLIT|NOFRAME, $0
	HEIGHTS(READ_START, LOAD_WORDS, MULTIPLY_ADD, NOTHING, WRITE)

TEXT bfloat16s<>(SB), NOSPLIT|NOFRAME, $0
	MOVW $0xffff0000, R16
	VDUP R16, V29.S4
	HEIGHTS(READ_START, LOAD_BFLOAT16S, MULTIPLY_ADD, NOTHING, WRITE)

TEXT int8s<>(SB), NOSPLIT|NOFRAME, $0
	HEIGHTS(CLEAR, LOAD_WORDS, MULTIPLY_BYTES, LOAD_SCALES, SCALE_AND_WRITE)

// func tileNEON(t *tile, offset int)
TEXT ·tileNEON(SB), NOSPLIT|NOFRAME, $0-16
	MOVD t+0(FP), R0
	MOVD offset+8(FP), R1
	MOVD tile_a(R0), R2
	MOVD tile_aStride(R0), R8
	ADD  R8, R2, R3
	ADD  R8, R3, R4
	ADD  R8, R4, R5
	ADD  R8, R5, R6
	ADD  R8, R6, R7
	MOVD tile_b(R0), R8
	ADD  R1, R8
	MOVD tile_bStride(R0), R9
	MOVD tile_steps(R0), R10
	MOVD tile_ahead(R0), R11
	MOVD tile_aheadStep(R0), R12
	MOVD tile_start(R0), R13
	ADD  R1, R13
	MOVD tile_startStride(R0), R14
	MOVD tile_rows(R0), R15
	MOVD tile_format(R0), R16
	CMP  $const_bfloat16s, R16
	BEQ  halves
	BGT  bytes
	JMP  float32s<>(SB)

halves:
	JMP bfloat16s<>(SB)

bytes:
	JMP int8s<>(SB)
