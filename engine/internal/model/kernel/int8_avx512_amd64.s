#include "go_asm.h"
#include "textflag.h"

#define WIDTH 64
#define V0 Z0
#define V1 Z1
#define V2 Z2
#define V3 Z3
#define V4 Z4
#define V5 Z5
#define V6 Z6
#define V7 Z7
#define V8 Z8
#define V9 Z9
#define V10 Z10
#define V11 Z11
#define B0 Z12
#define B1 Z13
#define A0 Z14
#define SPARE Z15

DATA ones<>(SB)/4, $0x00010001
GLOBL ones<>(SB), RODATA|NOPTR, $4

DATA zeroInputs<>(SB)/4, $(0x01010101*const_inputZero)
GLOBL zeroInputs<>(SB), RODATA|NOPTR, $4

// func sweepInt8AVX512(t *tile, lines int)
TEXT ·sweepInt8AVX512(SB), 0, $1856-16
	MOVQ t+0(FP), AX

#include "int8_amd64.h"
