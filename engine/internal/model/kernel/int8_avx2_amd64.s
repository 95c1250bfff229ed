#include "go_asm.h"
#include "textflag.h"

#define WIDTH 32
#define V0 Y0
#define V1 Y1
#define V2 Y2
#define V3 Y3
#define V4 Y4
#define V5 Y5
#define V6 Y6
#define V7 Y7
#define V8 Y8
#define V9 Y9
#define V10 Y10
#define V11 Y11
#define B0 Y12
#define B1 Y13
#define A0 Y14
#define SPARE Y15

DATA ones<>(SB)/4, $0x00010001
GLOBL ones<>(SB), RODATA|NOPTR, $4

DATA zeroInputs<>(SB)/4, $(0x01010101*const_inputZero)
GLOBL zeroInputs<>(SB), RODATA|NOPTR, $4

// func sweepInt8AVX2(t *tile, lines int)
TEXT ·sweepInt8AVX2(SB), 0, $1472-16
	MOVQ t+0(FP), AX

#include "int8_amd64.h"
