package dev.drover.compatibility.features;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.JobJar;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.text.CaseUtils;
import org.junit.jupiter.api.Test;

/** Tasks find the job's classes and resources, in Hadoop's order. */
class ClassPathIT extends ProbeFixture {
  private Path library(String resource) throws IOException {
    return new JobJar().file(resource, "in " + resource).write(folder.resolve(resource + ".jar"));
  }

  @Test
  void findsLibAndClassesInsideTheJobJar() throws Exception {
    Path jar =
        jobJar()
            .file("top", "in top")
            .file("classes/loose", "in loose")
            .file("lib/nested.jar", Files.readAllBytes(library("nested")))
            .write(folder.resolve("fat.jar"));

    assertThat(
            findings(
                Resources.class,
                job -> {
                  job.setJar(jar.toString());
                  jobConf(job).set("read", "top,loose,nested");
                }))
        .containsExactly("in top", "in loose", "in nested");
  }

  @Test
  void findsLibjarsClassPathEntriesAndTheWorkingFolder() throws Exception {
    Path setting = Files.writeString(folder.resolve("setting"), "in setting");

    assertThat(
            findings(
                Resources.class,
                job -> {
                  options(
                          "-libjars",
                          library("first") + "," + library("second"),
                          "-files",
                          setting + "," + library("shipped"),
                          "-Dread=first,second,file,archive,setting,shipped")
                      .apply(job);
                  job.addFileToClassPath(hadoopPath(library("file")));
                  job.addArchiveToClassPath(hadoopPath(library("archive")));
                }))
        .containsExactly(
            "in first", "in second", "in file", "in archive", "in setting", "in shipped");
  }

  @Test
  void prefersHadoopsCopyOfALibraryByDefault() throws Exception {
    assertThat(withOwnCopyOfALibrary()).containsExactly("commons-text.jar");
  }

  @Test
  void prefersTheJobsCopyWithUserClassPathFirst() throws Exception {
    assertThat(withOwnCopyOfALibrary("-Dmapreduce.job.user.classpath.first=true"))
        .containsExactly("job.jar");
  }

  @Test
  void prefersTheJobsCopyInTheJobClassLoader() throws Exception {
    assertThat(withOwnCopyOfALibrary("-Dmapreduce.job.classloader=true"))
        .containsExactly("job.jar");
  }

  @Test
  void leavesSystemClassesOutOfTheJobClassLoader() throws Exception {
    assertThat(
            withOwnCopyOfALibrary(
                "-Dmapreduce.job.classloader=true",
                "-Dmapreduce.job.classloader.system.classes=java.,org.apache."))
        .containsExactly("commons-text.jar");
  }

  private List<String> withOwnCopyOfALibrary(String... options) throws Exception {
    Path jar = jobJar().classes(CaseUtils.class).write(folder.resolve("own.jar"));
    return findings(
        Origin.class,
        job -> {
          job.setJar(jar.toString());
          options(options).apply(job);
        });
  }

  static final class Resources extends Probe {
    @Override
    List<?> look(Context context) throws IOException {
      List<String> contents = new ArrayList<>();
      for (String name : context.getConfiguration().getStrings("read")) {
        try (InputStream in = getClass().getResourceAsStream("/" + name)) {
          contents.add(in == null ? "no " + name : new String(in.readAllBytes(), UTF_8));
        }
      }
      return contents;
    }
  }

  static final class Origin extends Probe {
    @Override
    List<?> look(Context context) {
      return List.of(
          new File(CaseUtils.class.getProtectionDomain().getCodeSource().getLocation().getPath())
              .getName());
    }
  }
}
