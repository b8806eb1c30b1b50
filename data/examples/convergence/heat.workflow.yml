# Run ttrun in this folder.  Then plant a bug: in heat.c, change "u[0] = u[1]" to "u[0] = u[2]",
# which is how a wall is mirrored when values sit on the nodes and not in the cells.  The answer is
# still close, so one_grid passes.  But the rod leaks and the order falls to one, so the rest fail.
applications:
- test_name: one_grid
  preparation: &build
  - command: cc -O2 -o ${prepared:heat} {root}/heat.c -lm
  command: ${prepared:heat} 256
  values:
    error: {pattern: 'error = (\S+)'}
  assert:
  - {that: error < 0.01, reason: the answer is good to one part in a hundred}

- test_name: refined
  preparation: *build
  command: ${prepared:heat} ${cells}
  matrix: {cells: [32, 64, 128, 256]}
  values:
    before: {pattern: 'heat before = (\S+)'}
    after: {pattern: 'heat after = (\S+)'}
    error: {pattern: 'error = (\S+)'}
  assert:
  - {that: abs(after / before - 1) < 1e-12, reason: an insulated rod keeps its heat}
  across:
  - value: error
    over: cells
    expect: shrinks
    order: 1.9
    reason: the method is of second order, at the walls too
