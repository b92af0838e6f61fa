route:
  receiver: operators
  group_by: [alertname, service]

receivers:
  # Nobody is notified until this has email_configs, slack_configs or webhook_configs.
  - name: operators
