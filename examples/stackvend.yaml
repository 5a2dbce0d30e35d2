# For --config. The daemon must run with the same values.
api-group: "platform.example.org"
default-namespace: "grafana-vending"
