// The loop that the AVX2 and AVX-512 tiles share. A row of the tile is two vectors, 64 bytes apart.
//
//	AX                the tile
//	R14               the byte offset of the first vector within a panel
//	SI, R9, R10, R11  rows 0, 3, 6 and 9 of a, and R8 its stride
//	BX, DX            b and its stride
//	CX                steps left
//	R12, R13          the address to prefetch, and its step
//	DI, R15           the row of start or c, and its stride

#define SETUP \
	MOVQ tile_a(AX), SI; \
	MOVQ tile_aStride(AX), R8; \
	LEAQ (R8)(R8*2), CX; \
	LEAQ (SI)(CX*1), R9; \
	LEAQ (R9)(CX*1), R10; \
	LEAQ (R10)(CX*1), R11; \
	MOVQ tile_b(AX), BX; \
	ADDQ R14, BX; \
	MOVQ tile_bStride(AX), DX; \
	MOVQ tile_steps(AX), CX; \
	MOVQ tile_ahead(AX), R12; \
	MOVQ tile_aheadStep(AX), R13; \
	MOVQ tile_start(AX), DI; \
	ADDQ R14, DI; \
	MOVQ tile_startStride(AX), R15

// TILE runs if the tile has this height. BEGIN, STEP and END apply to each row, LOAD reads a step of b,
// and FINISH comes between the loop and the rows' END. There SI and R8 walk start, and DI and R15 walk c.
#define TILE(height, ROWS, BEGIN, LOAD, STEP, FINISH, END, loop, other) \
	CMPQ tile_rows(AX), $height; \
	JNE  other; \
	ROWS(BEGIN); \
	PCALIGN $32; \
loop: \
	LOAD; \
	PREFETCHT1 (R12); \
	ROWS(STEP); \
	ADDQ $4, SI; \
	ADDQ $4, R9; \
	ADDQ $4, R10; \
	ADDQ $4, R11; \
	ADDQ DX, BX; \
	ADDQ R13, R12; \
	DECQ CX; \
	JNZ  loop; \
	MOVQ tile_c(AX), DI; \
	ADDQ R14, DI; \
	MOVQ tile_cStride(AX), R15; \
	FINISH; \
	ROWS(END); \
	VZEROUPPER; \
	RET; \
other:

#define NOTHING

#define READ_START(a, left, right) \
	VMOVUPS (DI), left; \
	VMOVUPS 64(DI), right; \
	ADDQ    R15, DI

#define WRITE(a, left, right) \
	VMOVUPS left, (DI); \
	VMOVUPS right, 64(DI); \
	ADDQ    R15, DI

#define LOAD_WORDS \
	VMOVUPS (BX), B0; \
	VMOVUPS 64(BX), B1

// SPARE holds the mask of a word's high half.
#define LOAD_BFLOAT16S \
	VMOVUPS (BX), B1; \
	VPSLLD  $16, B1, B0; \
	VANDPS  SPARE, B1, B1

#define MULTIPLY_ADD(a, left, right) \
	VBROADCASTSS a, A0; \
	VFMADD231PS  B0, A0, left; \
	VFMADD231PS  B1, A0, right

#define CLEAR(a, left, right) \
	VXORPS left, left, left; \
	VXORPS right, right, right

#define LOAD_SCALES \
	MOVQ    tile_colScales(AX), BX; \
	VMOVUPS (BX)(R14*1), B0; \
	VMOVUPS 64(BX)(R14*1), B1; \
	MOVQ    tile_rowScales(AX), BX; \
	MOVQ    tile_start(AX), SI; \
	ADDQ    R14, SI; \
	MOVQ    tile_startStride(AX), R8

#define SCALE_AND_WRITE(a, left, right) \
	VBROADCASTSS (BX), A0; \
	VCVTDQ2PS    left, left; \
	VCVTDQ2PS    right, right; \
	VMULPS       B0, left, left; \
	VMULPS       B1, right, right; \
	VFMADD213PS  (SI), A0, left; \
	VFMADD213PS  64(SI), A0, right; \
	ADDQ         $4, BX; \
	ADDQ         R8, SI; \
	WRITE(a, left, right)
