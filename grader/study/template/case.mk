NVCC ?= $(or $(CUDACXX),$(shell command -v nvcc),/usr/local/cuda/bin/nvcc)
SOURCES = case.cu answer.cuh

# Optimised, with line numbers, for Nsight and compute-sanitizer.
profile: $(SOURCES)
	$(NVCC) $(LAB_FLAGS) -arch=native -O2 -lineinfo case.cu -o $@

# For cuda-gdb, which can stop inside a kernel.
debug: $(SOURCES)
	$(NVCC) $(LAB_FLAGS) -arch=native -g -G case.cu -o $@

# On the virtual GPU, for gdb. Kernels are interpreted, so only host code can be stepped through.
virtual: $(SOURCES)
	$(NVCC) $(LAB_FLAGS) -arch=compute_75 -g -lineinfo --no-compress -c case.cu -o virtual.o
	for name in $$(nm -u virtual.o | grep -o '__cudaRegisterLinkedBinary.*'); do \
	    objcopy --redefine-sym "$$name=vgpu_register_linked_binary" virtual.o; done
	$(CXX) -no-pie -pthread virtual.o -L. -lvgpu -Wl,-rpath,'$$ORIGIN' -o $@
