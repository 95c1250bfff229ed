#include "go_asm.h"
#include "textflag.h"

#define B0 Y12
#define B1 Y13
#define A0 Y14
#define SPARE Y15

#include "tile_amd64.h"

#define ROWS1(F) F((SI), Y0, Y1)
#define ROWS2(F) ROWS1(F); F((SI)(R8*1), Y2, Y3)
#define ROWS3(F) ROWS2(F); F((SI)(R8*2), Y4, Y5)
#define ROWS4(F) ROWS3(F); F((R9), Y6, Y7)
#define ROWS6(F) ROWS4(F); F((R9)(R8*1), Y8, Y9); F((R9)(R8*2), Y10, Y11)

#define MULTIPLY_PAIRS(a, left, right) \
	VPBROADCASTD a, A0; \
	VPMADDWD     B0, A0, SPARE; \
	VPMADDWD     B1, A0, A0; \
	VPADDD       SPARE, left, left; \
	VPADDD       A0, right, right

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
	VPBROADCASTD highHalf<>(SB), SPARE
	HEIGHTS(READ_START, LOAD_BFLOAT16S, MULTIPLY_ADD, NOTHING, WRITE)

TEXT int16s<>(SB), NOSPLIT|NOFRAME, $0
	HEIGHTS(CLEAR, LOAD_WORDS, MULTIPLY_PAIRS, LOAD_SCALES, SCALE_AND_WRITE)

DATA highHalf<>(SB)/4, $0xffff0000
GLOBL highHalf<>(SB), RODATA|NOPTR, $4

// func tileAVX2(t *tile, offset int)
TEXT ·tileAVX2(SB), NOSPLIT, $0-16
	MOVQ t+0(FP), AX
	MOVQ offset+8(FP), R14
	SETUP
	CMPQ tile_format(AX), $const_bfloat16s
	JEQ  halves
	JGT  integers
	JMP  float32s<>(SB)

halves:
	JMP bfloat16s<>(SB)

integers:
	JMP int16s<>(SB)
