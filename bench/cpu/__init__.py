"""The CPU jobs, beside OpenCV, libyuv and the memory floor."""
