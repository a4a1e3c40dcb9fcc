package task

const AllFeatures = endOfFeatures - 1
