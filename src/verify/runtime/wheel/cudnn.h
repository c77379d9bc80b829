// Every GPU kernel of Paddle 2.6 includes a header that names functions which cuDNN 9 has dropped.
// Only the RNN kernels call them, and these declarations do not let such a call compile.

#pragma once

#include_next <cudnn.h>

#if CUDNN_MAJOR >= 9
extern "C" {
void cudnnGetRNNParamsSize();
void cudnnGetRNNTrainingReserveSize();
void cudnnGetRNNWorkspaceSize();
void cudnnRNNBackwardData();
void cudnnRNNBackwardDataEx();
void cudnnRNNBackwardWeights();
void cudnnRNNBackwardWeightsEx();
void cudnnRNNForwardInference();
void cudnnRNNForwardInferenceEx();
void cudnnRNNForwardTraining();
void cudnnRNNForwardTrainingEx();
void cudnnSetRNNDescriptor_v6();
void cudnnSetRNNPaddingMode();
}
#endif
