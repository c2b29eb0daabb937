format: 1
title: Device functions and variables
nvcc_flags: [--expt-relaxed-constexpr]
parts:
  - name: fade
    points: 20
    todos:
      - id: 1
        hints:
          - Which processor is a function compiled for when it has no qualifier?
          - >-
            A __device__ function is compiled for the GPU and called from device code like any C
            function. Unlike a kernel it can return a value, and it is never launched.
          - >-
            Declare a __device__ function that takes three floats and returns one. Compute t, pass
            it through clamp_to_unit, and return the formula in the TODO. Write the constants as
            floats, such as 3.0f.
      - id: 2
        hints:
          - >-
            Thousands of threads run this kernel. If it returned a value, which thread's would it
            be?
          - >-
            A kernel returns nothing, and stores its results in memory. Let the kernel find the
            element, so that the helper only does arithmetic and knows nothing of threads.
          - >-
            Work out the index, check that it is inside the array, and store the helper's result at
            that index.
  - name: log_odds
    points: 20
    todos:
      - id: 3
        hints:
          - How many times must this function be compiled if both processors are to call it?
          - >-
            A function may carry two qualifiers, and is then compiled for both the host and the
            device. Whatever it calls must exist on both, as the maths functions do. logf gives
            about 7 digits, and log of a double about 16.
          - >-
            Put both __host__ and __device__ on one function. Use double for its argument, its
            result and the logarithm.
      - id: 4
        hints:
          - Which of the two terms differs from thread to thread?
          - >-
            A value that is the same for every thread can be computed once and passed as an
            argument. Storing any intermediate result in a float throws away digits that this part
            needs.
          - Call logit on this thread's element, and subtract the value that the host passes in.
      - id: 5
        hints:
          - Does the kernel expect the baseline, or its logit?
          - >-
            Host code calls a __host__ __device__ function like any other. A kernel's arguments are
            worked out on the host, and each thread gets a copy.
          - Return early for an empty array, and call logit in the launch's last argument.
  - name: count_inside
    points: 20
    todos:
      - id: 6
        hints:
          - Where must a variable be declared for every thread of every block to see the same one?
          - >-
            A __device__ variable outside any function lives in global memory for the whole
            program. Kernels use it by name, with no allocation and no argument.
          - >-
            Declare the counter above the kernel. Give each thread one point, guard the index, and
            add one if the point is inside the circle or on it.
      - id: 7
        kinds: [wrong-output]
        hints:
          - What does the counter hold when count_inside is called for the second time?
          - >-
            In host code the variable's name is only a handle: assigning to it, or taking its
            address, does not reach the device. cudaMemcpyToSymbol and cudaMemcpyFromSymbol take
            the name itself.
          - >-
            Copy a zero to the symbol. Launch if there are points, and check the launch. Copy from
            the symbol to `count`, even when there were none.
  - name: render_stars
    points: 40
    timing:
      points: 16
      full_at: 1.4
      none_at: 3.1
      limit_at: 0.23
    todos:
      - id: 8
        kinds: [broken-rule]
        hints:
          - What is the type of `0.5 * x` when x is a float?
          - >-
            A __constant__ array is declared outside any function, with a fixed size. One double in
            an expression makes the rest of it double, and so calls the slower, double version of
            exp. Squaring with pow is slow too.
          - >-
            Declare an array of MAX_STARS stars. In a device helper, take the two differences,
            square them by multiplying, and keep every constant and function in float.
      - id: 9
        hints:
          - >-
            Which stars does one pixel need, and where can the thread keep their sum as it grows?
          - >-
            Constant memory is fastest when all the threads of a warp read the same address. A local
            variable lives in a register, so it is the cheapest place for a running sum.
          - >-
            Start a float at zero, add the glow of each of the first star_count stars, and store it
            once at this pixel.
      - id: 10
        hints:
          - Kernels cannot write constant memory. Who can?
          - >-
            The host fills a __constant__ variable just as it does a __device__ one: by its name,
            with a size in bytes.
          - >-
            Call cudaMemcpyToSymbol with your array's name, the caller's pointer, and the size of
            star_count stars in bytes. Wrap the call in CHECK.
    speed_hints:
      - >-
        Is every number and function in the inner loop a float?
      - >-
        A literal such as 0.5 is a double, and makes any arithmetic with it double. A general power
        function costs far more than a multiplication, and a call that is not inlined takes time
        too.
      - >-
        End each literal with f, use the float exponential, and square by multiplying. Then search
        the PTX for f64: the kernel should have none.
