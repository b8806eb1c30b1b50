applications:
- test_name: table
  command: printf 'x,y\n1,3\n'
  integration_tests:
  - test_outputs:
    - {file: stdout, validations: [{type: reference, file: tables/ref.csv}]}
