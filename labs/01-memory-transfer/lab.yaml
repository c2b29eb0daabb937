format: 1
title: Memory transfer
parts:
  - name: vec_add
    points: 30
    habits:
      no-leak: 3
      errors-returned: 3
    todos:
      - id: 1
        hints:
          - Which memory can the kernel read, and which memory are the inputs in?
          - >-
            The kernel can read only device memory, so the inputs must be copied there. cudaMemcpy
            takes the destination, the source, a size in bytes and a direction. A launch returns
            nothing, so ask cudaGetLastError whether the launch was accepted.
          - >-
            Work out the size in bytes. Copy a_h to a_d and b_h to b_d. Launch add_kernel with the
            _d pointers, and check the launch. Copy c_d to c_h.
      - id: 2
        hints:
          - If the second allocation fails, who frees the first?
          - >-
            cudaMalloc writes the new address into your pointer, so it needs that pointer's address.
            Freeing a null pointer is harmless, so set the pointers to null first. You can then free
            them all at the end, even if an allocation failed.
          - >-
            Return early if n is 0. Keep a cudaError_t variable, and take each next step only while
            it is cudaSuccess: three allocations, and then add_on_device. Then free all three
            buffers, passing each result through first_error.
  - name: diffuse
    points: 30
    timing:
      points: 15
      full_at: 1.5
      none_at: 6
      limit_at: 0.51
    habits:
      no-leak: 2
    todos:
      - id: 3
        hints:
          - Does the host need to see any step but the last?
          - >-
            cudaMemcpy can copy from device memory to device memory, which is much faster than a
            copy to or from the host. Host code may add an offset to a device pointer, but may not
            read through it. Newly allocated device memory holds garbage until you set it.
          - >-
            Zero all n + 2 floats of framed_d, and copy the input to framed_d + 1. In each step,
            launch the kernel, and then copy next_d to framed_d + 1. Copy the result to the host
            from framed_d + 1 and not from next_d, so that it is right for 0 steps too.
      - id: 4
        hints:
          - How many floats does diffuse_kernel read, and how many does it write?
          - >-
            The function that allocates a buffer must also free it, even when it returns an error.
            An allocation takes longer than a small kernel does, so allocate outside the loop over
            the steps.
          - >-
            Follow the shape of vec_add with two buffers, one of them two floats longer than the
            other.
    speed_hints:
      - >-
        How many times does your code copy the data between the host and the device? How many times
        does it need to?
      - >-
        A copy between host and device costs far more than a step of this kernel, and so do
        cudaMalloc and cudaFree. A copy that stays on the device is cheap.
      - >-
        Allocate and upload once, before the loop. Inside it, only launch and copy from device to
        device. Download once, after it. `grader show` draws your copies.
  - name: blur_image
    points: 20
    habits:
      no-leak: 2
    todos:
      - id: 5
        hints:
          - How many bytes from the start of the framed buffer is the image's first pixel?
          - >-
            A pitch is the distance in bytes from the start of one row to the start of the next. A
            2D copy takes one pitch for the source and one for the destination. With no padding, the
            pitch is the size of a row. The copy's width is in bytes too, but its height is in rows.
          - >-
            Zero the whole framed buffer. The 2D copy's destination is one row and one float past
            framed_d: add the pitch to it as a char pointer, and then add 1 as a float pointer.
            Launch for width * height values. The result has no padding, so a plain cudaMemcpy
            fetches it.
      - id: 6
        hints:
          - Who decides how far apart the rows are, you or the runtime?
          - >-
            cudaMallocPitch takes a row's size in bytes and a number of rows, and gives back both
            a pointer and the pitch that it chose. cudaFree releases it like any other buffer.
          - >-
            Return early if either side is 0. Allocate a pitched buffer two floats wider and two
            rows taller than the image, and a plain one for the result. Call the helper function,
            and free both buffers.
  - name: blur_volume
    points: 20
    habits:
      no-leak: 2
    todos:
      - id: 7
        hints:
          - To find the next slice of a volume, what must the runtime know besides the pitch?
          - >-
            cudaMemcpy3D takes one structure, whose unused fields must be zero. The source and the
            destination are each a cudaPitchedPtr, which holds a pitch and the number of rows in a
            slice. In positions and extents, x is in bytes, y is in rows and z is in slices.
          - >-
            Zero the whole framed volume, whose size is framed_extent(...). In a zeroed
            cudaMemcpy3DParms, set srcPtr with make_cudaPitchedPtr, and dstPtr to framed_d. Set
            dstPos to skip one float, one row and one slice. Set `extent` to the volume's size
            without the frame, and `kind` to the direction. Copy, launch, and copy the result back.
      - id: 8
        hints:
          - cudaMalloc3D fills in a structure. Which of its fields is the thing to free?
          - >-
            A cudaPitchedPtr holds the pointer, the pitch and the size of a slice together. If it
            starts zeroed, its pointer is null and safe to free even when the allocation failed.
          - >-
            Return early for an empty volume. Allocate framed_extent(...) with cudaMalloc3D and a
            plain buffer for the result. Call the helper function, and free both buffers.
