data:
- table_columns:
  - {name: step, required: true, type: int64}
  - {name: time, required: true, type: float64, unit: s, allowed_range: {min: 0}}
  - {name: distance, required: true, type: float64, unit: m}
  - {name: height, required: true, type: float64, unit: m}
