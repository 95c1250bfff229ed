#include "go_asm.h"
#include "textflag.h"

// FOLD leaves the result of OP over all of v's lanes in each of them.
#define FOLD(OP, v, spare) \
	VSHUFF32X4 $0x4e, v, v, spare; \
	OP         spare, v, v; \
	VSHUFF32X4 $0xb1, v, v, spare; \
	OP         spare, v, v; \
	VPERMILPS  $0x4e, v, spare; \
	OP         spare, v, v; \
	VPERMILPS  $0xb1, v, spare; \
	OP         spare, v, v

// LOAD_AND_TURN does the four passes of butterflies that stay within a vector. Z16 to Z19 hold their signs.
#define LOAD_AND_TURN(i, v) \
	VMOVUPS     (64*i)(SI), v; \
	VPERMILPS   $0xb1, v, Z20; \
	VFMADD213PS Z20, Z16, v; \
	VPERMILPS   $0x4e, v, Z20; \
	VFMADD213PS Z20, Z17, v; \
	VSHUFF32X4  $0xb1, v, v, Z20; \
	VFMADD213PS Z20, Z18, v; \
	VSHUFF32X4  $0x4e, v, v, Z20; \
	VFMADD213PS Z20, Z19, v

#define BUTTERFLY(a, b) \
	VSUBPS  b, a, Z20; \
	VADDPS  b, a, a; \
	VMOVAPS Z20, b

#define TWO_PASSES(a, b, c, d) BUTTERFLY(a, b); BUTTERFLY(c, d); BUTTERFLY(a, c); BUTTERFLY(b, d)

#define TURN_64(i, a, b, c, d) \
	LOAD_AND_TURN((4*i), a); \
	LOAD_AND_TURN((4*i+1), b); \
	LOAD_AND_TURN((4*i+2), c); \
	LOAD_AND_TURN((4*i+3), d); \
	TWO_PASSES(a, b, c, d)

#define WEAVE(a, b, low, high) \
	VMOVUPS   roundingConstants_weave(AX), low; \
	VMOVUPS   (roundingConstants_weave+64)(AX), high; \
	VPERMI2PS b, a, low; \
	VPERMI2PS b, a, high

// ADD_SQUARES takes the same half of four runs. It keeps the largest square in Z30, and adds the squares
// to Z29, where each run has four lanes. They are added in the order of longestRun.
#define ADD_SQUARES(a, b, c, d) \
	VMULPS     a, a, Z20; \
	VMULPS     b, b, Z21; \
	VMULPS     c, c, Z22; \
	VMULPS     d, d, Z23; \
	VPMAXUD    Z20, Z21, Z24; \
	VPMAXUD    Z22, Z23, Z25; \
	VPMAXUD    Z24, Z30, Z30; \
	VPMAXUD    Z25, Z30, Z30; \
	VSHUFF32X4 $0x44, Z21, Z20, Z24; \
	VSHUFF32X4 $0xee, Z21, Z20, Z25; \
	VSHUFF32X4 $0x44, Z23, Z22, Z26; \
	VSHUFF32X4 $0xee, Z23, Z22, Z27; \
	VSHUFF32X4 $0x88, Z26, Z24, Z20; \
	VSHUFF32X4 $0xdd, Z26, Z24, Z21; \
	VSHUFF32X4 $0x88, Z27, Z25, Z22; \
	VSHUFF32X4 $0xdd, Z27, Z25, Z23; \
	VADDPS     Z20, Z29, Z29; \
	VADDPS     Z21, Z29, Z29; \
	VADDPS     Z22, Z29, Z29; \
	VADDPS     Z23, Z29, Z29

// MEASURE keeps the largest squared length of a run in Z31.
#define MEASURE(a, b, c, d, e, f, g, h) \
	VPXORD    Z29, Z29, Z29; \
	ADD_SQUARES(a, c, e, g); \
	ADD_SQUARES(b, d, f, h); \
	VPERMILPS $0xb1, Z29, Z20; \
	VADDPS    Z20, Z29, Z29; \
	VPMAXUD   Z29, Z31, Z31

#define ROUND(i, v) \
	VMULPS  Z30, v, v; \
	VADDPS  Z31, v, v; \
	VPMOVDB v, (16*i)(DI)

#define ROUND_64(i, a, b, c, d) ROUND((4*i), a); ROUND((4*i+1), b); ROUND((4*i+2), c); ROUND((4*i+3), d)

// func roundBlockAVX512(words *uint32, x *float32, n int, c *roundingConstants) float32
//
// It gives the bits of turnedBlock.round for 256 or 128 values. Maxima are taken of integers, among which NaN comes last.
TEXT ·roundBlockAVX512(SB), NOSPLIT, $0-36
	MOVQ    words+0(FP), DI
	MOVQ    x+8(FP), SI
	MOVQ    n+16(FP), CX
	MOVQ    c+24(FP), AX
	VMOVUPS roundingConstants_signs(AX), Z16
	VMOVUPS (roundingConstants_signs+64)(AX), Z17
	VMOVUPS (roundingConstants_signs+128)(AX), Z18
	VMOVUPS (roundingConstants_signs+192)(AX), Z19
	VPXORD  Z30, Z30, Z30
	VPXORD  Z31, Z31, Z31
	CMPQ    CX, $const_blockValues
	JEQ     whole

	// Six passes over 128 values turn each half apart, and leave the two woven together.
	TURN_64(0, Z8, Z9, Z10, Z11)
	TURN_64(1, Z12, Z13, Z14, Z15)
	WEAVE(Z8, Z12, Z0, Z1)
	WEAVE(Z9, Z13, Z2, Z3)
	WEAVE(Z10, Z14, Z4, Z5)
	WEAVE(Z11, Z15, Z6, Z7)
	JMP measure

whole:
	TURN_64(0, Z0, Z1, Z2, Z3)
	TURN_64(1, Z4, Z5, Z6, Z7)
	TURN_64(2, Z8, Z9, Z10, Z11)
	TURN_64(3, Z12, Z13, Z14, Z15)
	TWO_PASSES(Z0, Z4, Z8, Z12)
	TWO_PASSES(Z1, Z5, Z9, Z13)
	TWO_PASSES(Z2, Z6, Z10, Z14)
	TWO_PASSES(Z3, Z7, Z11, Z15)
	MEASURE(Z8, Z9, Z10, Z11, Z12, Z13, Z14, Z15)

measure:
	MEASURE(Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7)
	FOLD(VPMAXUD, Z30, Z20)
	FOLD(VPMAXUD, Z31, Z21)
	VSQRTSS      X30, X30, X30
	VSQRTSS      X31, X31, X31
	VMOVSS       roundingConstants_smallest(AX), X20
	VPMAXUD      Z20, Z30, Z30
	VDIVSS       roundingConstants_peak(AX), X30, X30
	VDIVSS       roundingConstants_run(AX), X31, X31
	VPMAXUD      Z31, Z30, Z30
	VMOVSS       X30, ret+32(FP)
	VMOVSS       roundingConstants_one(AX), X20
	VDIVSS       X30, X20, X30
	VBROADCASTSS X30, Z30
	VBROADCASTSS roundingConstants_rounder(AX), Z31
	ROUND_64(0, Z0, Z1, Z2, Z3)
	ROUND_64(1, Z4, Z5, Z6, Z7)
	CMPQ         CX, $const_blockValues
	JNE          done
	ROUND_64(2, Z8, Z9, Z10, Z11)
	ROUND_64(3, Z12, Z13, Z14, Z15)

done:
	VZEROUPPER
	RET

// POWER sets Z2 to 2 to the power of (Z1 − Z0)·Z15, with the series in Z8 to Z14.
#define POWER \
	VSUBPS      Z0, Z1, Z1; \
	VMULPS      Z15, Z1, Z1; \
	VMAXPS      Z1, Z7, Z1; \
	VRNDSCALEPS $8, Z1, Z3; \
	VSUBPS      Z3, Z1, Z1; \
	VMOVAPS     Z14, Z2; \
	VFMADD213PS Z13, Z1, Z2; \
	VFMADD213PS Z12, Z1, Z2; \
	VFMADD213PS Z11, Z1, Z2; \
	VFMADD213PS Z10, Z1, Z2; \
	VFMADD213PS Z9, Z1, Z2; \
	VFMADD213PS Z8, Z1, Z2; \
	VSCALEFPS   Z3, Z2, Z2

// func softmaxAVX512(x *float32, rows, n, stride int, scale float32, series *[8]float32)
//
// A row's last vector lies DX bytes on, and K1 marks its lanes that are in the row.
TEXT ·softmaxAVX512(SB), NOSPLIT, $0-48
	MOVQ         x+0(FP), SI
	MOVQ         rows+8(FP), R8
	MOVQ         n+16(FP), CX
	MOVQ         stride+24(FP), R9
	VBROADCASTSS scale+32(FP), Z15
	MOVQ         series+40(FP), AX
	VBROADCASTSS (AX), Z8
	VBROADCASTSS 4(AX), Z9
	VBROADCASTSS 8(AX), Z10
	VBROADCASTSS 12(AX), Z11
	VBROADCASTSS 16(AX), Z12
	VBROADCASTSS 20(AX), Z13
	VBROADCASTSS 24(AX), Z14
	VBROADCASTSS 28(AX), Z7
	DECQ         CX
	MOVQ         CX, DX
	ANDQ         $~15, DX
	SHLQ         $2, DX
	ANDQ         $15, CX
	MOVQ         $2, AX
	SHLQ         CX, AX
	DECQ         AX
	KMOVW        AX, K1

row:
	VBROADCASTSS (SI), Z0
	VMAXPS       (SI)(DX*1), Z0, K1, Z0
	MOVQ         DX, BX

largest:
	SUBQ   $64, BX
	JLT    powers
	VMAXPS (SI)(BX*1), Z0, Z0
	JMP    largest

powers:
	FOLD(VMAXPS, Z0, Z1)
	VMOVUPS.Z (SI)(DX*1), K1, Z1
	POWER
	VMOVAPS.Z Z2, K1, Z4
	VMOVAPS   Z4, Z5
	MOVQ      DX, BX

power:
	SUBQ    $64, BX
	JLT     shares
	VMOVUPS (SI)(BX*1), Z1
	POWER
	VMOVUPS Z2, (SI)(BX*1)
	VADDPS  Z2, Z4, Z4
	JMP     power

shares:
	FOLD(VADDPS, Z4, Z1)
	VDIVPS  Z4, Z8, Z4
	VMULPS  Z4, Z5, Z5
	VMOVUPS Z5, K1, (SI)(DX*1)
	MOVQ    DX, BX

share:
	SUBQ    $64, BX
	JLT     next
	VMULPS  (SI)(BX*1), Z4, Z1
	VMOVUPS Z1, (SI)(BX*1)
	JMP     share

next:
	ADDQ R9, SI
	DECQ R8
	JNZ  row
	VZEROUPPER
	RET

#define TERM(coefficients) \
	VPERMPS     coefficients, Z2, Z3; \
	VFMADD213PS Z3, Z1, Z4

// func geluAVX512(x *float32, n int, c *geluConstants)
//
// Z1 is the distance from the nearest point, whose number is in the low bits of Z2.
TEXT ·geluAVX512(SB), NOSPLIT, $0-24
	MOVQ         x+0(FP), SI
	MOVQ         n+8(FP), CX
	MOVQ         c+16(FP), AX
	VMOVUPS      geluConstants_series(AX), Z16
	VMOVUPS      (geluConstants_series+64)(AX), Z17
	VMOVUPS      (geluConstants_series+128)(AX), Z18
	VMOVUPS      (geluConstants_series+192)(AX), Z19
	VMOVUPS      (geluConstants_series+256)(AX), Z20
	VMOVUPS      (geluConstants_series+320)(AX), Z21
	VBROADCASTSS geluConstants_largest(AX), Z8
	VBROADCASTSS geluConstants_perStep(AX), Z9
	VBROADCASTSS geluConstants_step(AX), Z10
	VBROADCASTSS geluConstants_rounder(AX), Z11
	VPXORD       Z12, Z12, Z12

sixteen:
	VMOVUPS      (SI), Z0
	VRANGEPS     $0x0a, Z8, Z0, Z1 // the smaller size, without a sign
	VMOVAPS      Z11, Z2
	VFMADD231PS  Z9, Z1, Z2
	VSUBPS       Z11, Z2, Z3
	VFNMADD231PS Z10, Z3, Z1
	VPERMPS      Z21, Z2, Z4
	TERM(Z20)
	TERM(Z19)
	TERM(Z18)
	TERM(Z17)
	TERM(Z16)
	VMAXPS       Z0, Z12, Z0
	VSUBPS       Z4, Z0, Z0
	VMOVUPS      Z0, (SI)
	ADDQ         $64, SI
	SUBQ         $16, CX
	JGT          sixteen
	VZEROUPPER
	RET

#define LOAD_TWO_ROWS(first, fifth, half, v) \
	VMOVUPS     first, half; \
	VINSERTF128 $1, fifth, v, v

#define WRITE_COLUMN(pick, a, b) \
	VSHUFPS $pick, b, a, Y0; \
	VMOVUPS Y0, (DI); \
	ADDQ    R8, DI

// func transposeEightAVX2(dst, x *float32, cols, dstStride, stride int)
//
// It takes four columns of eight rows at a time. SI is at the first row, and BX at the fifth.
TEXT ·transposeEightAVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ x+8(FP), SI
	MOVQ cols+16(FP), CX
	MOVQ dstStride+24(FP), R8
	MOVQ stride+32(FP), R9
	LEAQ (R9)(R9*2), R10
	LEAQ (SI)(R9*4), BX

four:
	LOAD_TWO_ROWS((SI), (BX), X0, Y0)
	LOAD_TWO_ROWS((SI)(R9*1), (BX)(R9*1), X1, Y1)
	LOAD_TWO_ROWS((SI)(R9*2), (BX)(R9*2), X2, Y2)
	LOAD_TWO_ROWS((SI)(R10*1), (BX)(R10*1), X3, Y3)
	VUNPCKLPS Y1, Y0, Y4
	VUNPCKHPS Y1, Y0, Y5
	VUNPCKLPS Y3, Y2, Y6
	VUNPCKHPS Y3, Y2, Y7
	WRITE_COLUMN(0x44, Y4, Y6)
	WRITE_COLUMN(0xee, Y4, Y6)
	WRITE_COLUMN(0x44, Y5, Y7)
	WRITE_COLUMN(0xee, Y5, Y7)
	ADDQ      $16, SI
	ADDQ      $16, BX
	SUBQ      $4, CX
	JGT       four
	VZEROUPPER
	RET
