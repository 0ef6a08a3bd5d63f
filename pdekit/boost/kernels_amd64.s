//go:build goexperiment.simd

#include "go_asm.h"
#include "textflag.h"

// ADD adds X0 to the histogram of feature f, counted from R12, at the bin that R11 points to for it.
#define ADD(f) \
	MOVBLZX f(R11), AX; \
	SHLL    $4, AX; \
	VPADDQ  (f*const_histogramBytes)(R12)(AX*1), X0, X1; \
	VMOVDQU X1, (f*const_histogramBytes)(R12)(AX*1)

// func accumulateAVX(histograms []histogram, rows []uint16, derivatives []sums, bins []uint8, stride int)
TEXT ·accumulateAVX(SB), NOSPLIT, $0-104
	MOVQ histograms_base+0(FP), DI
	MOVQ histograms_len+8(FP), DX
	MOVQ rows_base+24(FP), SI
	MOVQ rows_len+32(FP), CX
	MOVQ derivatives_base+48(FP), R8
	MOVQ bins_base+72(FP), R9
	MOVQ stride+96(FP), R10
	LEAQ (SI)(CX*2), CX
	JMP  next

row:
	MOVWLZX    (2*const_lookAhead)(SI), AX
	LEAQ       (AX)(AX*1), BX
	IMULQ      R10, AX
	ADDQ       R9, AX
	PREFETCHT0 (R8)(BX*8)
	PREFETCHT0 (AX)
	PREFETCHT0 -1(AX)(DX*1)

	MOVWLZX (SI), R11
	LEAQ    (R11)(R11*1), BX
	VMOVDQU (R8)(BX*8), X0
	IMULQ   R10, R11
	ADDQ    R9, R11
	ADDQ    $2, SI
	MOVQ    DI, R12
	MOVQ    DX, BX
	CMPQ    BX, $8
	JB      four

eight:
	ADD(0); ADD(1); ADD(2); ADD(3); ADD(4); ADD(5); ADD(6); ADD(7)
	ADDQ $8, R11
	ADDQ $(8*const_histogramBytes), R12
	SUBQ $8, BX
	CMPQ BX, $8
	JAE  eight

four:
	TESTQ $4, BX
	JZ    two
	ADD(0); ADD(1); ADD(2); ADD(3)
	ADDQ  $4, R11
	ADDQ  $(4*const_histogramBytes), R12

two:
	TESTQ $2, BX
	JZ    one
	ADD(0); ADD(1)
	ADDQ  $2, R11
	ADDQ  $(2*const_histogramBytes), R12

one:
	TESTQ $1, BX
	JZ    next
	ADD(0)

next:
	CMPQ SI, CX
	JB   row
	RET

// STEP takes the 64 rows whose leaves are in the register z through one split.
#define STEP(i, z) \
	VPADDB   (64*i)(AX), Z17, Z20; \
	VPCMPUB  $6, Z18, Z20, K1; \
	VPCMPEQB Z16, z, K1, K2; \
	VMOVDQU8 Z19, K2, z

#define CLEAR(i, z) VPXORD z, z, z
#define STORE(i, z) VMOVDQU8 z, (64*i)(DI)

#define WHOLE_TILE(do) \
	do(0, Z0); do(1, Z1); do(2, Z2); do(3, Z3); do(4, Z4); do(5, Z5); do(6, Z6); do(7, Z7); \
	do(8, Z8); do(9, Z9); do(10, Z10); do(11, Z11); do(12, Z12); do(13, Z13); do(14, Z14); do(15, Z15)

// func descendAVX512(leaves []uint8, bins [][1024]uint8, splits []split)
TEXT ·descendAVX512(SB), NOSPLIT, $0-72
	MOVQ leaves_base+0(FP), DI
	MOVQ bins_base+24(FP), R8
	MOVQ splits_base+48(FP), SI
	MOVQ splits_len+56(FP), CX
	XORL DX, DX
	WHOLE_TILE(CLEAR)

split:
	MOVL         split_feature(SI), AX
	IMULQ        $const_tileRows, AX
	ADDQ         R8, AX
	MOVBLZX      split_shift(SI), BX
	NEGL         BX
	INCQ         DX
	VPBROADCASTB split_leaf(SI), Z16
	VPBROADCASTB BX, Z17
	VPBROADCASTB split_last(SI), Z18
	VPBROADCASTB DX, Z19
	WHOLE_TILE(STEP)
	ADDQ         $split__size, SI
	CMPQ         DX, CX
	JB           split

	WHOLE_TILE(STORE)
	VZEROUPPER
	RET
