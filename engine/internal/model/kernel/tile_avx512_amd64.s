#include "go_asm.h"
#include "textflag.h"

#define B0 Z24
#define B1 Z25
#define A0 Z26
#define SPARE Z27

#include "tile_amd64.h"

#define ROWS1(F) F((SI), Z0, Z1)
#define ROWS2(F) ROWS1(F); F((SI)(R8*1), Z2, Z3)
#define ROWS3(F) ROWS2(F); F((SI)(R8*2), Z4, Z5)
#define ROWS4(F) ROWS3(F); F((R9), Z6, Z7)
#define ROWS6(F) ROWS4(F); F((R9)(R8*1), Z8, Z9); F((R9)(R8*2), Z10, Z11)
#define ROWS8(F) ROWS6(F); F((R10), Z12, Z13); F((R10)(R8*1), Z14, Z15)
#define ROWS12(F) ROWS8(F); F((R10)(R8*2), Z16, Z17); F((R11), Z18, Z19); F((R11)(R8*1), Z20, Z21); F((R11)(R8*2), Z22, Z23)

#define MULTIPLY_PAIRS(a, left, right) \
	VPBROADCASTD a, A0; \
	VPDPWSSD     B0, A0, left; \
	VPDPWSSD     B1, A0, right

#define MULTIPLY_THEN_ADD_PAIRS(a, left, right) \
	VPBROADCASTD a, A0; \
	VPMADDWD     B0, A0, SPARE; \
	VPMADDWD     B1, A0, A0; \
	VPADDD       SPARE, left, left; \
	VPADDD       A0, right, right

#define MULTIPLY_BYTES(a, left, right) \
	VPBROADCASTD a, A0; \
	VPDPBUSD     B0, A0, left; \
	VPDPBUSD     B1, A0, right

// The sums that cancel the inputs' zero byte follow the scales of a block's columns.
#define LOAD_OFFSETS MOVQ tile_colScales(AX), DI; ADDQ R14, DI

#define READ_OFFSETS(a, left, right) \
	VMOVUPS (4*const_Panel)(DI), left; \
	VMOVUPS (4*const_Panel+64)(DI), right

// Small batches wait on memory, and so a step prefetches as much as it reads.
#define LOAD_BYTES LOAD_WORDS; PREFETCHT1 64(R12)

#define HEIGHTS(BEGIN, LOAD, STEP, FINISH, END) \
	TILE(12, ROWS12, BEGIN, LOAD, STEP, FINISH, END, loop12, not12); \
	TILE(8, ROWS8, BEGIN, LOAD, STEP, FINISH, END, loop8, not8); \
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

TEXT int16sWithoutVNNI<>(SB), NOSPLIT|NOFRAME, $0
	HEIGHTS(CLEAR, LOAD_WORDS, MULTIPLY_THEN_ADD_PAIRS, LOAD_SCALES, SCALE_AND_WRITE)

TEXT int8s<>(SB), NOSPLIT|NOFRAME, $0
	LOAD_OFFSETS
	HEIGHTS(READ_OFFSETS, LOAD_BYTES, MULTIPLY_BYTES, LOAD_SCALES, SCALE_AND_WRITE)

DATA highHalf<>(SB)/4, $0xffff0000
GLOBL highHalf<>(SB), RODATA|NOPTR, $4

// func tileAVX512(t *tile, vnni bool)
TEXT ·tileAVX512(SB), NOSPLIT, $0-9
	MOVQ t+0(FP), AX
	XORQ R14, R14
	SETUP
	CMPQ tile_format(AX), $const_bfloat16s
	JEQ  halves
	JGT  integers
	JMP  float32s<>(SB)

halves:
	JMP bfloat16s<>(SB)

integers:
	CMPQ tile_format(AX), $const_int8s
	JEQ  bytes
	CMPB vnni+8(FP), $0
	JEQ  pairs
	JMP  int16s<>(SB)

pairs:
	JMP int16sWithoutVNNI<>(SB)

bytes:
	JMP int8s<>(SB)
