package dev.drover.client.submission;

import dev.drover.client.connection.ClusterException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * Puts the files of {@code -files}, {@code -libjars} and {@code -archives} into the distributed
 * cache where they are, and hides them from Hadoop's uploader. That would copy them to the staging
 * folder, and then look for the copies on the default file system.
 */
final class CommandLineFiles {
  private static final List<String> FILE_KEYS =
      List.of("tmpfiles", MRJobConfig.FILES_FOR_SHARED_CACHE);
  private static final List<String> JAR_KEYS =
      List.of("tmpjars", MRJobConfig.FILES_FOR_CLASSPATH_AND_SHARED_CACHE);
  private static final List<String> ARCHIVE_KEYS =
      List.of("tmparchives", MRJobConfig.ARCHIVES_FOR_SHARED_CACHE);

  private final Configuration conf;
  private final Map<String, String> hidden = new HashMap<>();
  private final List<URI> filesAndArchives = new ArrayList<>();

  CommandLineFiles(Configuration conf) {
    this.conf = conf;
  }

  void moveToCache() throws IOException {
    for (String key : FILE_KEYS) {
      for (String file : take(key)) {
        URI uri = parse(key, file);
        Job.addCacheFile(uri, conf);
        filesAndArchives.add(uri);
      }
    }
    for (String key : JAR_KEYS) {
      for (String jar : take(key)) {
        URI uri = parse(key, jar);
        Path path = new Path(uri.getScheme(), uri.getAuthority(), uri.getPath());
        Job.addFileToClassPath(path, conf, path.getFileSystem(conf), false);
        Job.addCacheFile(uri, conf);
      }
    }
    for (String key : ARCHIVE_KEYS) {
      for (String archive : take(key)) {
        URI uri = parse(key, archive);
        Job.addCacheArchive(uri, conf);
        filesAndArchives.add(uri);
      }
    }
    for (String file : take(MRJobConfig.MAPREDUCE_JOB_LOG4J_PROPERTIES_FILE)) {
      URI uri = parse(MRJobConfig.MAPREDUCE_JOB_LOG4J_PROPERTIES_FILE, file);
      Job.addCacheFile(uri.isAbsolute() ? uri : java.nio.file.Path.of(file).toUri(), conf);
    }
  }

  List<URI> filesAndArchives() {
    return filesAndArchives;
  }

  /** Gives the keys back, as tasks and libraries may read them. */
  void restore() {
    hidden.forEach(conf::set);
  }

  private String[] take(String key) {
    String[] values = conf.getTrimmedStrings(key);
    if (values.length > 0) {
      hidden.put(key, conf.getRaw(key));
      conf.unset(key);
    }
    return values;
  }

  private static URI parse(String key, String text) throws ClusterException {
    try {
      return new URI(text);
    } catch (URISyntaxException e) {
      throw new ClusterException(
          "The file '%s' in %s is not a valid URI: %s. Write a space as %%20."
              .formatted(text, key, e.getReason()));
    }
  }
}
