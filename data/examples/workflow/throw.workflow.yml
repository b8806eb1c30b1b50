applications:
- application: ./throw.py
  test_name: lob
  docs: {title: A steep throw is written as a sound table}
  configuration: {speed: 20, angle: 60, output_path: out}
  integration_tests:
  - test_outputs:
    - file: stdout
      validations:
      - type: log
        expected: {pattern: [landed after], forbidden_pattern: [nan]}
    - path_descriptor: output_path
      file: summary.json
      validations:
      - {type: format, format: json}
    - path_descriptor: output_path
      file: flight.ecsv
      validations:
      - {type: data_schema, schema: flight.schema.yml}
      - type: table
        minimum_rows: 2
        unique_columns: [step]
        columns:
          height:
            range: {minimum: 0, maximum: 0.02, unit: km}
      - type: metadata
        relations:
        - {left: flight.points, equals: table.row_count}
      - {type: increasing, column: distance}
      - type: reference
        file: ${static:lob.ecsv}
        tolerance: 1.0e-9
        key_columns: [step]

- test_name: reach
  command: ./throw.py --speed 20 --angle ${angle}
  matrix: {angle: [30, 60]}
  values:
    reach: {file: summary.json, key: reach}
    top: {file: flight.ecsv, column: height, take: max}
  assert:
  - 0 < top and top < reach
  across:
  - value: reach
    over: angle
    expect: agrees
    tolerance: 1.0e-12
    reason: angles that add up to 90 degrees carry equally far

- test_name: needs_a_speed
  command: ./throw.py --angle 45
  exit_status: 2
