# Its prebuilt binary comes as a package of its own.
allowBuilds:
  '@parcel/watcher': false
