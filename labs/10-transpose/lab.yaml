format: 1
title: Coalescing and bank conflicts
parts:
  - name: scale_columns
    points: 15
    todos:
      - id: 1
        hints:
          - Two neighbours in a warp differ by one in threadIdx.x. How far apart are their elements?
          - >-
            Global memory moves in sectors of 32 bytes. A warp that walks down a column uses 4 bytes
            of each sector that it touches; one that walks along a row uses all 32.
          - >-
            Let the x axis choose the column and the y axis the row. Swap the grid's two sizes to
            match, or else part of a non-square matrix gets no threads.
  - name: running_totals
    points: 20
    todos:
      - id: 2
        hints:
          - >-
            Must the thread that loads an element be the one that adds it up? And once the rows are
            in a tile, which bank does each row start in?
          - >-
            A block's rows are consecutive in memory, so neighbouring threads can copy neighbouring
            elements. When each thread then adds up its own row, a warp reads down a column of the
            tile. Word w is in bank w % 32, so the length of the tile's rows decides whether those
            words share a bank.
          - >-
            Copy the block's elements into the tile, in a loop that steps by the block's size; the
            last block has fewer. After a barrier, total your own row in the tile. After another,
            copy out as you copied in. No thread may return early. Finally, make the tile's rows one
            word longer.
  - name: transpose
    points: 45
    timing:
      points: 30
      full_at: 1.2
      none_at: 5.1
      limit_at: 0.95
    todos:
      - id: 3
        hints:
          - The tile has 32 rows and the block has 8. Which cells does each thread fill?
          - >-
            A warp loads one row of the tile at a time, which is 32 neighbouring floats of `in`.
            Tiles at the right and bottom edges reach past the matrix.
          - >-
            Find the tile's top row and left column from blockIdx. Loop over the tile's rows,
            starting at threadIdx.y and stepping by BLOCK_ROWS, with threadIdx.x as the column. Test
            both coordinates of each element. No thread returns yet: it may have something to store.
      - id: 4
        hints:
          - Where does this tile's top left corner land in `out`, and how long is a row of `out`?
          - >-
            Two things are swapped: the tile's place in the matrix, and each element's place in the
            tile. Do the second by reading shared memory down a column, so that threadIdx.x still
            moves along a row in global memory.
          - >-
            Start with a barrier. Then repeat the loading loop for `out`, but swap top with left,
            and rows with columns. Swap them in the bounds check as well as in the index. Read the
            tile with its two indices swapped, and pad its rows as in running_totals.
    speed_hints:
      - >-
        For each line that touches memory, how far does the address move when threadIdx.x goes up by
        one?
      - >-
        With no tile, either the loads or the stores walk down a column. A tile moves that walk into
        shared memory, where it takes 32 passes if the rows are 32 words long.
      - >-
        Load and store along rows, through a tile with a spare column. Give each thread four
        elements, so that several loads are in flight at once. `grader show` counts each line's
        sectors and passes.
  - name: transpose_in_place
    points: 20
    todos:
      - id: 5
        kinds: [global-race]
        hints:
          - >-
            A block stores its tile where the mirror-image tile was. Has any block read that tile
            yet?
          - >-
            Blocks run in any order, and no barrier synchronises two blocks. So one block must own
            both tiles of a pair, and load both before it stores either. A tile on the diagonal is
            its own partner.
          - >-
            Let the blocks below the diagonal return at once. The others load their own tile and its
            mirror image into two padded tiles, meet at a barrier, and store each one, transposed,
            in the other's place.
