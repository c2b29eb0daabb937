format: 1
title: Convolution
parts:
  - name: filter_image
    points: 25
    todos:
      - id: 1
        hints:
          - Which bytes should the sums -3.2, 99.7 and 260.1 become? What would a plain cast give?
          - >-
            A cast to an integer drops the fraction, and is undefined for a value that does not fit.
            So limit the value while it is still a float, and round before the cast.
          - >-
            Use fmaxf and fminf to bring the value within 0 to 255. Add 0.5f, and cast.
      - id: 2
        hints:
          - Which pixel is filter[0][0] multiplied by? Which pixel is that when x and y are 0?
          - >-
            filter[j][i] is the weight of the pixel i - RADIUS columns to the right and j - RADIUS
            rows down. `nearest` gives that pixel's index, or the nearest edge pixel's if it is
            outside the image. A byte cannot hold a sum, so keep a float for each channel.
          - >-
            Find x and y, and return if either is outside. Loop over j and i. Load one uchar4, and
            add its x, y, z and w, times the weight, to four sums. Store make_uchar4 of their four
            bytes.
      - id: 3
        hints:
          - Where are the weights now, and where does the kernel look for them?
          - >-
            To the host, `filter` is only a symbol, and cudaMemcpyToSymbol fills it. Each call may
            have different weights. The grid must cover the image in both directions.
          - >-
            Copy `sizeof filter` bytes to the symbol, and return any error. Launch with the grid
            that grid_for gives for BLOCK_HEIGHT rows, and with BLOCK.
  - name: blur_two_passes
    points: 20
    todos:
      - id: 4
        hints:
          - Which coordinate changes from one tap to the next, and which stays?
          - >-
            across_weights[i] is the weight of the pixel i - REACH columns to the right, in the same
            row. `nearest` deals with the edges.
          - >-
            Find x and y, and return if either is outside. Add up the TAPS products in a float, and
            store it at the pixel's own index.
      - id: 5
        hints:
          - When all the lanes of a warp look 3 rows up, do they still read neighbouring addresses?
          - >-
            They do, so each thread keeps the same pixel as in the pass across. Only the direction
            of the window changes: down_weights[j] is the weight of the pixel j - REACH rows down.
          - >-
            Copy the kernel of the pass across. Use down_weights, and add the offset to y instead of
            x.
      - id: 6
        hints:
          - >-
            The pass down reads rows that other blocks write. When are those rows certain to be
            ready?
          - >-
            A kernel starts only when the one before it in the stream has ended. A pass cannot work
            in place, since neighbouring threads still need the old values.
          - >-
            Call upload_weights, and return any error. Launch the pass across from `in` to `work`,
            and the pass down from `work` to `out`, with the same grid.
  - name: blur
    points: 35
    timing:
      points: 15
      full_at: 1.5
      none_at: 4
      limit_at: 0.39
    todos:
      - id: 7
        hints:
          - >-
            The pass down makes 32 rows. How many rows must the pass across have made, and how many
            columns does that pass read?
          - >-
            The tile is SPAN by SPAN, and the pass across turns it into SPAN rows of TILE values.
            There are fewer threads than cells, so each stage is a loop that strides by the block's
            size. Threads outside the image must still load cells and reach the barriers.
          - >-
            Fill the tile using `nearest`, starting REACH left of and above the block's corner.
            After a barrier, for each of SPAN rows, sum tile[row][column + i] times its weight into
            the second array. After another, for each of TILE rows, sum that array's [row +
            j][column] likewise. Store it if the pixel is inside the image.
    speed_hints:
      - How many multiply-adds does your kernel make for each pixel that it stores, halo included?
      - >-
        The pass across must also cover 16 rows of halo. That is 1.5 times the work for a tile of 32
        rows, and 3 times the work for a tile of 8. Nesting the two loops over the taps takes 289
        steps for each pixel.
      - >-
        Let a block of 32 x 8 threads make 32 rows or more. Load the tile into shared memory once,
        with neighbouring threads on neighbouring columns. Give each pass one loop of TAPS steps.
  - name: conv_layer
    points: 20
    todos:
      - id: 8
        hints:
          - >-
            Eight filters each compute the same pixel of their own output plane. Which of their
            loads are the same?
          - >-
            They all read the same window of the input, with different weights. So the loop over the
            filters goes innermost. The output's planes are 2 narrower and 2 shorter than the
            input's, and no window leaves the input.
          - >-
            Return if x or y is outside the output. The first filter is blockIdx.z * GROUP. Start an
            array of sums from the biases. For each channel and each of 9 taps, load the input, and
            add it times each filter's weight. Store fmaxf of each sum and 0.
