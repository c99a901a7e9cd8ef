package dev.drover.tasktracker.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.protocol.message.LocalResource;
import dev.drover.protocol.message.Property;
import dev.drover.protocol.settings.Installation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChildCommandTest {
  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({
    "-Dx=y, 800",
    "-Xmx2G, 2048",
    "-Xmx64m -Xmx300M, 300",
    "-Xmx524288k, 512",
    "-XX:MaxHeapSize=268435456, 256"
  })
  void theHeapIsTheJobsOrElseAShareOfItsMemory(String options, long heapMb) throws IOException {
    List<String> words = List.of(options.split(" ", -1));
    assertThat(prepare(new JvmProfile(1000, words, List.of(), List.of(), false, null)).command())
        .containsSubsequence("-Xms" + heapMb + "m", "-Dsite=1", words.get(0));
  }

  @Test
  void aSitesHeapReplacesTheDerivedOne() throws IOException {
    ChildCommand command = new ChildCommand(new Installation(root, root, root), "-Xmx512m");
    assertThat(command.prepare(JvmProfile.DEFAULT, root.resolve("child"), root).command())
        .contains("-Xms512m");
  }

  @ParameterizedTest
  @CsvSource({
    "-javaagent:a.jar, -javaagent:/cache/a.jar",
    "-javaagent:./a.jar=x, -javaagent:/cache/a.jar=x",
    "-agentpath:$PWD/a.jar/lib.so, -agentpath:/cache/a.jar/lib.so",
    "-Xbootclasspath/a:ba.jar:a.jar, -Xbootclasspath/a:ba.jar:/cache/a.jar",
    "-javaagent:/opt/a.jar, -javaagent:/opt/a.jar",
    "-Dname=a.jar, -Dname=a.jar"
  })
  void filesThatTheJvmOpensAtItsStartAreFoundInTheCache(String option, String expected) {
    LocalResource.Builder agent = LocalResource.newBuilder().setPath("/cache/a.jar");
    agent.getResourceBuilder().setLinkName("a.jar");
    assertThat(JobJvmOptions.forAttempt(List.of(option), "attempt", root, List.of(agent.build())))
        .containsExactly(expected);
  }

  @Test
  void variablesAreExpandedAsAShellWouldButNeverRun() throws IOException {
    List<Property> variables =
        List.of(
            Property.newBuilder().setName("PATH").setValue("$PWD/bin:${PATH}").build(),
            Property.newBuilder().setName("ODD").setValue("$UNSET_NAME`id`$(id)\\$").build());
    ProcessBuilder builder =
        prepare(new JvmProfile(1000, List.of("-Dhere=$PWD"), variables, List.of(), false, null));
    assertThat(builder.environment())
        .containsEntry("PATH", builder.directory() + "/bin:" + System.getenv("PATH"))
        .containsEntry("ODD", "`id`$(id)\\$")
        .containsKeys("HADOOP_ROOT_LOGGER", "HADOOP_CLIENT_OPTS", "STDOUT_LOGFILE_ENV");
    assertThat(builder.command())
        .contains(
            "-Dhere=" + builder.directory(), "-Djava.io.tmpdir=" + builder.directory() + "/tmp");
  }

  @ParameterizedTest
  @CsvSource({"true, '[^:]*/work:a.jar:.*hadoop/\\*'", "false, '.*hadoop/\\*:[^:]*/work:a.jar'"})
  void theJobsJarsGoFirstOnlyIfItAsks(boolean first, String classpath) throws IOException {
    List<String> command =
        prepare(new JvmProfile(1000, List.of(), List.of(), List.of("a.jar"), first, null))
            .command();
    assertThat(command.get(command.indexOf("-cp") + 1)).matches(classpath);
  }

  private ProcessBuilder prepare(JvmProfile profile) throws IOException {
    return new ChildCommand(new Installation(root, root, root), " -Dsite=1\n")
        .prepare(profile, root.resolve("child"), root.resolve("socket"));
  }
}
