// The body of the vector kernels, for registers V0 to V7 of WIDTH bytes. FOLD(OP) reduces V0 into X0.
// EVENS_AND_ODDS deals V0 and V1 into V2 and V3, and WRITE_LOW_BYTES stores a byte of each word of V1 at DI.
// It expects the job in AX and the operation in BX.

#define CONSTANT(i) (64*i)(R8)
#define ONE CONSTANT(11)

#define NEXT(loop) \
	ADDQ $WIDTH, BX; \
	CMPQ BX, CX; \
	JLT  loop

// EXP sets V2 to exp(V1), and spoils V1 and V3.
#define EXP \
	VMAXPS       CONSTANT(0), V1, V1; \
	VMINPS       CONSTANT(1), V1, V1; \
	VMOVUPS      CONSTANT(3), V3; \
	VFMADD231PS  CONSTANT(2), V1, V3; \
	VSUBPS       CONSTANT(3), V3, V2; \
	VFNMADD231PS CONSTANT(4), V2, V1; \
	VFNMADD231PS CONSTANT(5), V2, V1; \
	VMOVUPS      CONSTANT(6), V2; \
	VFMADD213PS  CONSTANT(7), V1, V2; \
	VFMADD213PS  CONSTANT(8), V1, V2; \
	VFMADD213PS  CONSTANT(9), V1, V2; \
	VFMADD213PS  CONSTANT(10), V1, V2; \
	VFMADD213PS  ONE, V1, V2; \
	VFMADD213PS  ONE, V1, V2; \
	VPSLLD       $23, V3, V3; \
	VMULPS       V3, V2, V2

#define FOLD256(OP) \
	VEXTRACTF128 $1, Y0, X1; \
	OP           X1, X0, X0; \
	VPERMILPS    $0x4e, X0, X1; \
	OP           X1, X0, X0; \
	VPERMILPS    $0xb1, X0, X1; \
	OP           X1, X0, X0

	MOVQ         vectorJob_x(AX), SI
	MOVQ         vectorJob_y(AX), DX
	MOVQ         vectorJob_z(AX), DI
	MOVQ         vectorJob_n(AX), CX
	SHLQ         $2, CX
	VBROADCASTSS vectorJob_alpha(AX), V6
	VBROADCASTSS vectorJob_beta(AX), V7
	VXORPS       V0, V0, V0
	LEAQ         ·constants(SB), R8
	MOVQ         BX, R9
	XORQ         BX, BX
	CMPQ         R9, $const_opAxpy
	JLT          dot
	JEQ          axpy
	CMPQ         R9, $const_opMax
	JLT          scale
	JEQ          largest
	CMPQ         R9, $const_opSwiGLU
	JLT          exp
	JEQ          swiglu
	CMPQ         R9, $const_opButterflies
	JLT          gelu
	JEQ          butterflies
	CMPQ         R9, $const_opPeak
	JEQ          peak

roundBytes:
	VMULPS (SI)(BX*1), V6, V1
	VADDPS V7, V1, V1
	WRITE_LOW_BYTES
	ADDQ   $(WIDTH/4), DI
	NEXT(roundBytes)
	JMP    done

peak:
	// Without their signs, floats are in the order of their bits, and NaN comes last.
	VMOVUPS (SI)(BX*1), V1
	VPADDD  V1, V1, V1
	VPMAXUD V1, V0, V0
	NEXT(peak)
	FOLD(VPMAXUD)
	VPSRLD  $1, X0, X0
	JMP     result

butterflies:
	MOVQ vectorJob_passes(AX), R9
	SHRQ $1, CX

pass:
	LEAQ (DX)(CX*1), DI
	XORQ BX, BX

pairs:
	VMOVUPS (SI)(BX*2), V0
	VMOVUPS (WIDTH)(SI)(BX*2), V1
	EVENS_AND_ODDS
	VADDPS  V3, V2, V0
	VSUBPS  V3, V2, V1
	VMOVUPS V0, (DX)(BX*1)
	VMOVUPS V1, (DI)(BX*1)
	NEXT(pairs)
	XCHGQ   SI, DX
	DECQ    R9
	JNZ     pass
	JMP     done

gelu:
	// max(x, 0) − |x|·tail(|x|)
	VMOVUPS      (SI)(BX*1), V4
	VMULPS       CONSTANT(18), V4, V1
	VMULPS       V4, V1, V1
	EXP
	VSUBPS       V4, V0, V5
	VMAXPS       V4, V5, V5
	VMOVUPS      ONE, V3
	VMOVAPS      V3, V1
	VFMADD231PS  CONSTANT(12), V5, V1
	VDIVPS       V1, V3, V1
	VMOVUPS      CONSTANT(13), V3
	VFMADD213PS  CONSTANT(14), V1, V3
	VFMADD213PS  CONSTANT(15), V1, V3
	VFMADD213PS  CONSTANT(16), V1, V3
	VFMADD213PS  CONSTANT(17), V1, V3
	VMULPS       V5, V1, V1
	VMULPS       V1, V3, V3
	VMAXPS       V4, V0, V4
	VFNMADD231PS V3, V2, V4
	VMOVUPS      V4, (SI)(BX*1)
	NEXT(gelu)
	JMP          done

swiglu:
	VMOVUPS (SI)(BX*1), V4
	VSUBPS  V4, V0, V1
	EXP
	VADDPS  ONE, V2, V2
	VDIVPS  V2, V4, V4
	VMULPS  (DX)(BX*1), V4, V4
	VMOVUPS V4, (DI)(BX*1)
	NEXT(swiglu)
	JMP     done

exp:
	VMOVUPS (SI)(BX*1), V1
	VSUBPS  V7, V1, V1
	VMULPS  V6, V1, V1
	EXP
	VMOVUPS V2, (SI)(BX*1)
	VADDPS  V2, V0, V0
	NEXT(exp)
	JMP     sum

largest:
	VMOVUPS (SI), V0

larger:
	VMAXPS (SI)(BX*1), V0, V0
	NEXT(larger)
	FOLD(VMAXPS)
	JMP    result

scale:
	VMULPS  (SI)(BX*1), V6, V1
	VMULPS  (DX)(BX*1), V1, V1
	VMOVUPS V1, (DI)(BX*1)
	NEXT(scale)
	JMP     done

axpy:
	VMOVUPS     (DX)(BX*1), V1
	VFMADD231PS (SI)(BX*1), V6, V1
	VMOVUPS     V1, (DX)(BX*1)
	NEXT(axpy)
	JMP         done

dot:
	VXORPS V1, V1, V1
	VXORPS V2, V2, V2
	VXORPS V3, V3, V3
	MOVQ   CX, R9
	ANDQ   $(-4*WIDTH), R9
	JZ     dotOne

dotFour:
	VMOVUPS     (SI)(BX*1), V4
	VMOVUPS     (WIDTH)(SI)(BX*1), V5
	VMOVUPS     (2*WIDTH)(SI)(BX*1), V6
	VMOVUPS     (3*WIDTH)(SI)(BX*1), V7
	VFMADD231PS (DX)(BX*1), V4, V0
	VFMADD231PS (WIDTH)(DX)(BX*1), V5, V1
	VFMADD231PS (2*WIDTH)(DX)(BX*1), V6, V2
	VFMADD231PS (3*WIDTH)(DX)(BX*1), V7, V3
	ADDQ        $(4*WIDTH), BX
	CMPQ        BX, R9
	JLT         dotFour
	VADDPS      V1, V0, V0
	VADDPS      V3, V2, V2
	VADDPS      V2, V0, V0
	CMPQ        BX, CX
	JEQ         sum

dotOne:
	VMOVUPS     (SI)(BX*1), V4
	VFMADD231PS (DX)(BX*1), V4, V0
	NEXT(dotOne)

sum:
	FOLD(VADDPS)

result:
	VMOVSS X0, vectorJob_result(AX)

done:
	VZEROUPPER
	RET
