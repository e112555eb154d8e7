"""The processors: each builds firmware and simulates it in lock step with the coprocessor."""
