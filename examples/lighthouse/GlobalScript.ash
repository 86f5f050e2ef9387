#define OIL_IN_A_CAN 2400
