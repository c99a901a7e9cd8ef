package dev.drover.client.submission;

import dev.drover.client.connection.ClusterException;
import dev.drover.client.connection.Tracker;
import dev.drover.client.report.JobText;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * Copies of {@code -files} and {@code -archives} on the default file system. Workers do not need
 * them, but Hadoop makes them, and so tasks open the URIs of {@code getCacheFiles} there.
 */
public final class FileCopies {
  private static final int MAX_SWEPT = 8;

  private final Configuration conf;
  private @Nullable Path folder;

  FileCopies(Configuration conf) {
    this.conf = conf;
  }

  /** The user's folder for files that tasks read by path, where YARN would have it. */
  public static Path stagingArea(Configuration conf) throws IOException {
    String user = UserGroupInformation.getCurrentUser().getShortUserName();
    Path root = new Path(FileSystem.getDefaultUri(conf));
    if (LocalPaths.isLocal(root)) {
      return new Path("file:" + System.getProperty("java.io.tmpdir"), "drover-staging-" + user);
    }
    String staging = conf.get(MRJobConfig.MR_AM_STAGING_DIR, MRJobConfig.DEFAULT_MR_AM_STAGING_DIR);
    return new Path(new Path(root, staging), user + "/.staging");
  }

  /** Copies the local ones among these cache entries, and lists the copies in their place. */
  void make(List<URI> entries, String jobId, Tracker tracker) throws IOException {
    List<URI> local = entries.stream().filter(uri -> "file".equals(uri.getScheme())).toList();
    if (local.isEmpty() || LocalPaths.isLocal(new Path(FileSystem.getDefaultUri(conf)))) {
      return;
    }
    Path area = stagingArea(conf);
    FileSystem files = area.getFileSystem(conf);
    Path job = new Path(area, "drover/" + jobId);
    folder = job;
    files.mkdirs(area.getParent());
    FileSystem.mkdirs(files, area, JobSubmissionFiles.JOB_DIR_PERMISSION);
    for (int i = 0; i < local.size(); i++) {
      URI uri = local.get(i);
      Path source = new Path(uri.getScheme(), uri.getAuthority(), uri.getPath());
      Path copy = new Path(new Path(job, Integer.toString(i)), source.getName());
      FileUtil.copy(source.getFileSystem(conf), source, files, copy, false, conf);
      relist(uri, copy.toUri());
    }
    sweep(files, job, tracker);
  }

  void remove() throws IOException {
    if (folder != null) {
      folder.getFileSystem(conf).delete(folder, true);
    }
  }

  private void relist(URI entry, URI copy) throws IOException {
    String listed;
    try {
      listed =
          new URI(copy.getScheme(), copy.getAuthority(), copy.getPath(), null, entry.getFragment())
              .toString();
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
    for (String key : List.of(MRJobConfig.CACHE_FILES, MRJobConfig.CACHE_ARCHIVES)) {
      String[] entries = conf.getTrimmedStrings(key);
      int position = Arrays.asList(entries).indexOf(entry.toString());
      if (position >= 0) {
        entries[position] = listed;
        conf.setStrings(key, entries);
      }
    }
  }

  /** A driver that did not wait for its job has left its copies. */
  private static void sweep(FileSystem files, Path own, Tracker tracker) throws IOException {
    FileStatus[] others =
        files.listStatus(own.getParent(), path -> !path.getName().equals(own.getName()));
    for (int i = Math.max(0, others.length - MAX_SWEPT); i < others.length; i++) {
      Path other = others[i].getPath();
      try {
        if (JobText.hasEnded(tracker.job(other.getName(), 0, false).getSummary())) {
          files.delete(other, true);
        }
      } catch (ClusterException e) {
        // The job belongs to another cluster, or is still being submitted.
      }
    }
  }
}
