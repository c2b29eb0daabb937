NVCC ?= nvcc
NVCCFLAGS ?= -arch=sm_75 -lineinfo -Xcompiler -Wall

hello: hello.cu
	$(NVCC) $(NVCCFLAGS) $< -o $@
