# This file makes its folder a course.
format: 1
# Labs of cuda-labs to offer beside those in labs/, as in [01-memory-transfer, 02-launch-config].
stock_labs: []
