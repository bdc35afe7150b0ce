# Finds corner indices (class 0) and whole faces (class 1) on one stride-8 grid.
# The two keypoints are an index's rank and suit, or two points on a face's long axis.
nc: 2
kpt_shape: [2, 2]
reg_max: 1
activation: torch.nn.ReLU()

backbone:
  - [-1, 1, Conv, [24, 6, 4, 1]] # stride 4
  - [-1, 1, Conv, [24, 3, 1]]
  - [-1, 1, Conv, [48, 3, 2]] # stride 8
  - [-1, 1, Bottleneck, [48]]
  - [-1, 1, Conv, [64, 3, 2]] # stride 16
  - [-1, 1, Bottleneck, [64]]
  - [-1, 1, Conv, [96, 3, 2]] # stride 32
  - [-1, 1, Bottleneck, [96]]

head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 5], 1, Concat, [1]]
  - [-1, 1, Conv, [48, 1, 1]]
  - [-1, 1, Conv, [48, 3, 1]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 3], 1, Concat, [1]]
  - [-1, 1, Conv, [48, 1, 1]]
  - [-1, 1, Conv, [48, 3, 1]]
  - [-1, 1, Conv, [48, 1, 1]]
  - [[-1], 1, Pose, [nc, kpt_shape]]
