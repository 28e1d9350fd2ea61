"""Methods with differential privacy. Each step bounds one patient's contribution to its sums."""
