# Meson shows each of ttrun's tests as a subtest.
project('square', 'c', meson_version: '>= 0.56')
square = executable('square', 'square.c')

test('golden', find_program('ttrun'),
     args: [meson.current_source_dir() / 'tests', '--tap', '--program', square.full_path()],
     depends: square, protocol: 'tap', timeout: 3600)
