// Builds a function with LLVM, compiles it to machine code, and prints what it returns.
#include <llvm-c/Core.h>
#include <llvm-c/ExecutionEngine.h>
#include <llvm-c/Target.h>
#include <stdbool.h>
#include <stdio.h>

static LLVMModuleRef build_sum(void) {
  LLVMModuleRef module = LLVMModuleCreateWithName("sum");
  LLVMTypeRef types[] = {LLVMInt32Type(), LLVMInt32Type()};
  LLVMValueRef sum = LLVMAddFunction(module, "sum", LLVMFunctionType(types[0], types, 2, false));
  LLVMBuilderRef builder = LLVMCreateBuilder();
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(sum, "entry"));
  LLVMBuildRet(builder, LLVMBuildAdd(builder, LLVMGetParam(sum, 0), LLVMGetParam(sum, 1), ""));
  return module;
}

int main(void) {
  LLVMLinkInMCJIT();
  LLVMInitializeAllTargetInfos();
  LLVMInitializeAllTargets();
  LLVMInitializeAllTargetMCs();
  LLVMInitializeAllAsmPrinters();
  LLVMExecutionEngineRef engine;
  char *error;
  if (LLVMCreateMCJITCompilerForModule(&engine, build_sum(), NULL, 0, &error)) {
    puts(error);
    return 1;
  }
  int (*sum)(int, int) = (int (*)(int, int))LLVMGetFunctionAddress(engine, "sum");
  printf("%d\n", sum(40, 2));
}
