package dev.drover.child.environment;

import dev.drover.bridge.configuration.Configurations;
import dev.drover.bridge.configuration.JobXml;
import dev.drover.bridge.naming.HadoopIds;
import dev.drover.protocol.message.JobConfiguration;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.LocalJob;
import dev.drover.protocol.message.LocalResource;
import dev.drover.protocol.message.Property;
import dev.drover.protocol.message.RunTask;
import dev.drover.protocol.message.TaskKind;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.util.StringUtils;

/** What all of a job's attempts in this JVM start from. No job code ever sees these objects. */
final class PreparedJob {
  private final LocalJob local;
  private final JobConfiguration message;
  private final JobConf template;
  private final Map<String, URL> siteFiles;
  private final Map<String, Path> links = new LinkedHashMap<>();

  PreparedJob(LocalJob local, Configuration defaults, Path workingFolder) throws IOException {
    this.local = local;
    message = JobConfiguration.parseFrom(Files.readAllBytes(Path.of(local.getConfigurationFile())));
    template = Configurations.toJobConf(message, defaults);
    siteFiles = Configurations.siteFiles(message);
    template.set(MRJobConfig.ID, id());
    template.setInt(MRJobConfig.APPLICATION_ATTEMPT_ID, 1);
    template.set(MRJobConfig.JOB_LOCAL_DIR, local.getSharedFolder());
    listLocalCopies(MRJobConfig.CACHE_FILES, MRJobConfig.CACHE_LOCALFILES, workingFolder);
    listLocalCopies(MRJobConfig.CACHE_ARCHIVES, MRJobConfig.CACHE_LOCALARCHIVES, workingFolder);
    for (LocalResource resource : local.getResourcesList()) {
      links.putIfAbsent(resource.getResource().getLinkName(), Path.of(resource.getPath()));
    }
  }

  LocalJob local() {
    return local;
  }

  JobSpec spec() {
    return local.getJob().getSpec();
  }

  String id() {
    return spec().getJobId();
  }

  List<Property> properties() {
    return message.getPropertiesList();
  }

  /** By name in the working folder. */
  Map<String, Path> links() {
    return links;
  }

  /** What the submitter's site files said, by their names, for a task's own new Configuration. */
  Map<String, URL> siteFiles() {
    return siteFiles;
  }

  byte[] toXml() {
    return JobXml.toBytes(properties());
  }

  JobConf newConfiguration() throws IOException {
    JobConf conf = new JobConf(template);
    Credentials credentials = new Credentials();
    if (!spec().getHadoopCredentials().isEmpty()) {
      credentials.readTokenStorageStream(
          new DataInputStream(spec().getHadoopCredentials().newInput()));
    }
    conf.setCredentials(credentials);
    return conf;
  }

  /** Adds the keys by which Hadoop tells a task about itself. */
  void describeTask(JobConf conf, RunTask order) {
    conf.set(MRConfig.LOCAL_DIR, String.join(",", order.getScratchFoldersList()));
    TaskKind kind = order.getId().getKind();
    if (kind != TaskKind.MAP && kind != TaskKind.REDUCE) {
      return;
    }
    TaskAttemptID attempt = HadoopIds.toHadoop(order.getId());
    conf.set(MRJobConfig.TASK_ID, attempt.getTaskID().toString());
    conf.set(MRJobConfig.TASK_ATTEMPT_ID, attempt.toString());
    conf.setBoolean(MRJobConfig.TASK_ISMAP, kind == TaskKind.MAP);
    conf.setInt(MRJobConfig.TASK_PARTITION, order.getId().getTask());
    conf.setBoolean(MRJobConfig.SKIP_RECORDS, false);
    if (kind == TaskKind.REDUCE) {
      conf.setNumMapTasks(spec().getMaps());
    }
  }

  private void listLocalCopies(String sourcesKey, String copiesKey, Path workingFolder) {
    URI[] sources = StringUtils.stringToURI(template.getStrings(sourcesKey));
    if (sources == null) {
      return;
    }
    List<String> copies = new ArrayList<>();
    for (URI source : sources) {
      String link = source.getFragment();
      copies.add(
          workingFolder
              + "/"
              + (link != null ? link : new org.apache.hadoop.fs.Path(source).getName()));
    }
    template.set(copiesKey, String.join(",", copies));
  }
}
