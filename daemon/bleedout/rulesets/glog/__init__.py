"""Death & Dismemberment for the GLOG, by Ludvik Skopalik."""
