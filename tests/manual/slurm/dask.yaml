# Keeps the cluster on the loopback interface.
jobqueue:
  slurm:
    interface: lo
    worker-extra-args: ["--no-dashboard"]
    scheduler-options:
      dashboard_address: "127.0.0.1:0"
