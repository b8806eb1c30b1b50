changed
mended
new
crashed
versioned
