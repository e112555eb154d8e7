"""The core as components: storage, interconnect, controllers, sequencer and bus slave."""
