package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;

/** Changes nothing: it lets {@link DfsInputStreamPatch} reach what Hadoop keeps to one package. */
@Patch("org.apache.hadoop.hdfs.DFSClient")
abstract class DfsClientPatch {
  @Patch.Existing
  abstract void updateFileSystemReadStats(int distance, int bytes, long millis);
}
