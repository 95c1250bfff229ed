#include "go_asm.h"
#include "textflag.h"

// Instructions on four floats that the assembler has no names for: d = n OP m, by register number.
#define OP3(code, n, m, d) WORD $(code | (m)<<16 | (n)<<5 | (d))
#define ADD4(n, m, d) OP3(0x4e20d400, n, m, d)
#define SUB4(n, m, d) OP3(0x4ea0d400, n, m, d)
#define MUL4(n, m, d) OP3(0x6e20dc00, n, m, d)
#define DIV4(n, m, d) OP3(0x6e20fc00, n, m, d)
#define MAX4(n, m, d) OP3(0x4e20f400, n, m, d)
#define MIN4(n, m, d) OP3(0x4ea0f400, n, m, d)
#define ABS4(n, d) OP3(0x4ea0f800, n, 0, d)
#define ADD_PAIRS(n, m, d) OP3(0x6e20d400, n, m, d)
#define MAX_PAIRS(n, m, d) OP3(0x6e20f400, n, m, d)

// HORNER sets to = constant + from·V1.
#define HORNER(constant, from, to) \
	VMOV  constant.B16, to.B16; \
	VFMLA V1.S4, from.S4, to.S4

#define NEXT(loop) \
	SUBS $4, R4; \
	BGT  loop

// EXP sets V2 to exp(V1), and spoils V1, V3 and V8. The constants are in V13 to V31.
#define EXP \
	MAX4(1, 13, 1); \
	MIN4(1, 14, 1); \
	HORNER(V16, V15, V3); \
	SUB4(3, 16, 2); \
	VFMLS V17.S4, V2.S4, V1.S4; \
	VFMLS V18.S4, V2.S4, V1.S4; \
	HORNER(V20, V19, V8); \
	HORNER(V21, V8, V2); \
	HORNER(V22, V2, V8); \
	HORNER(V23, V8, V2); \
	HORNER(V24, V2, V8); \
	HORNER(V24, V8, V2); \
	VSHL  $23, V3.S4, V3.S4; \
	MUL4(2, 3, 2)

// func vectorNEON(job *vectorJob, op vectorOp)
TEXT ·vectorNEON(SB), NOSPLIT, $0-9
	MOVD  job+0(FP), R0
	MOVBU op+8(FP), R5
	MOVD  vectorJob_x(R0), R1
	MOVD  vectorJob_y(R0), R2
	MOVD  vectorJob_z(R0), R3
	MOVD  vectorJob_n(R0), R4
	MOVWU vectorJob_alpha(R0), R6
	VDUP  R6, V6.S4
	MOVWU vectorJob_beta(R0), R6
	VDUP  R6, V7.S4
	VEOR  V0.B16, V0.B16, V0.B16
	CMP   $const_opAxpy, R5
	BLT   dot
	BEQ   axpy
	CMP   $const_opMax, R5
	BLT   scale
	BEQ   largest
	CMP   $const_opPeak, R5
	BEQ   peak
	BGT   roundBytes
	CMP   $const_opButterflies, R5
	BEQ   butterflies
	MOVD  $·constants(SB), R6
	FMOVQ 0(R6), F13
	FMOVQ 64(R6), F14
	FMOVQ 128(R6), F15
	FMOVQ 192(R6), F16
	FMOVQ 256(R6), F17
	FMOVQ 320(R6), F18
	FMOVQ 384(R6), F19
	FMOVQ 448(R6), F20
	FMOVQ 512(R6), F21
	FMOVQ 576(R6), F22
	FMOVQ 640(R6), F23
	FMOVQ 704(R6), F24
	FMOVQ 768(R6), F25
	FMOVQ 832(R6), F26
	FMOVQ 896(R6), F27
	FMOVQ 960(R6), F28
	FMOVQ 1024(R6), F29
	FMOVQ 1088(R6), F30
	FMOVQ 1152(R6), F31
	CMP   $const_opSwiGLU, R5
	BLT   exp
	BEQ   swiglu

gelu:
	// max(x, 0) − |x|·tail(|x|)
	FMOVQ   (R1), F4
	MUL4(4, 31, 1)
	MUL4(1, 4, 1)
	EXP
	SUB4(0, 4, 5)
	MAX4(4, 5, 5)
	VMOV    V24.B16, V1.B16
	VFMLA   V25.S4, V5.S4, V1.S4
	DIV4(24, 1, 1)
	HORNER(V27, V26, V8)
	HORNER(V28, V8, V3)
	HORNER(V29, V3, V8)
	HORNER(V30, V8, V3)
	MUL4(1, 5, 1)
	MUL4(3, 1, 3)
	MAX4(4, 0, 4)
	VFMLS   V3.S4, V2.S4, V4.S4
	FMOVQ.P F4, 16(R1)
	NEXT(gelu)
	RET

swiglu:
	FMOVQ.P 16(R1), F4
	FMOVQ.P 16(R2), F5
	SUB4(0, 4, 1)
	EXP
	ADD4(2, 24, 2)
	DIV4(4, 2, 4)
	MUL4(4, 5, 4)
	FMOVQ.P F4, 16(R3)
	NEXT(swiglu)
	RET

exp:
	FMOVQ   (R1), F1
	SUB4(1, 7, 1)
	MUL4(1, 6, 1)
	EXP
	FMOVQ.P F2, 16(R1)
	ADD4(0, 2, 0)
	NEXT(exp)
	B       sum

largest:
	FMOVQ (R1), F0

larger:
	FMOVQ.P 16(R1), F1
	MAX4(0, 1, 0)
	NEXT(larger)

fold:
	MAX_PAIRS(0, 0, 0)
	MAX_PAIRS(0, 0, 0)
	B       result

peak:
	FMOVQ.P 16(R1), F1
	ABS4(1, 1)
	MAX4(0, 1, 0)
	NEXT(peak)
	B       fold

roundBytes:
	FMOVQ.P 16(R1), F1
	MUL4(1, 6, 1)
	ADD4(1, 7, 1)
	VUZP1   V1.H8, V1.H8, V1.H8
	VUZP1   V1.B16, V1.B16, V1.B16
	FMOVS.P F1, 4(R3)
	NEXT(roundBytes)
	RET

butterflies:
	MOVD vectorJob_passes(R0), R5

pass:
	MOVD vectorJob_n(R0), R4
	MOVD R1, R6
	MOVD R2, R7
	ADD  R4<<1, R2, R3
	LSR  $1, R4

pairs:
	VLD2.P  32(R6), [V2.S4, V3.S4]
	ADD4(2, 3, 0)
	SUB4(2, 3, 1)
	FMOVQ.P F0, 16(R7)
	FMOVQ.P F1, 16(R3)
	NEXT(pairs)
	MOVD    R1, R6
	MOVD    R2, R1
	MOVD    R6, R2
	SUBS    $1, R5
	BNE     pass
	RET

scale:
	FMOVQ.P 16(R1), F1
	FMOVQ.P 16(R2), F2
	MUL4(1, 6, 1)
	MUL4(1, 2, 1)
	FMOVQ.P F1, 16(R3)
	NEXT(scale)
	RET

axpy:
	FMOVQ.P 16(R1), F1
	FMOVQ   (R2), F2
	VFMLA   V6.S4, V1.S4, V2.S4
	FMOVQ.P F2, 16(R2)
	NEXT(axpy)
	RET

dot:
	VMOV V0.B16, V1.B16
	VMOV V0.B16, V2.B16
	VMOV V0.B16, V3.B16

dotFour:
	VLD1.P 64(R1), [V4.S4, V5.S4, V6.S4, V7.S4]
	VLD1.P 64(R2), [V8.S4, V9.S4, V10.S4, V11.S4]
	VFMLA  V8.S4, V4.S4, V0.S4
	VFMLA  V9.S4, V5.S4, V1.S4
	VFMLA  V10.S4, V6.S4, V2.S4
	VFMLA  V11.S4, V7.S4, V3.S4
	SUBS   $16, R4
	BGT    dotFour
	ADD4(0, 1, 0)
	ADD4(2, 3, 2)
	ADD4(0, 2, 0)

sum:
	ADD_PAIRS(0, 0, 0)
	ADD_PAIRS(0, 0, 0)

result:
	FMOVS F0, vectorJob_result(R0)
	RET
