package dev.drover.compatibility.features;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.junit.jupiter.api.Test;

/** What a task learns from its configuration, its JVM and its identity. */
class TaskEnvironmentIT extends ProbeFixture {
  @Test
  void setsTheKeysAndFilesThatTasksRead() throws Exception {
    List<String> found = findings(Surroundings.class, job -> {});

    String job = found.get(0).substring("job_".length());
    assertThat(found)
        .containsExactly(
            "job_" + job,
            "task_" + job + "_m_000000",
            "attempt_" + job + "_m_000000_0",
            "true",
            "0",
            "1",
            "true",
            "true",
            "true",
            "true",
            "true");
  }

  @Test
  void appliesJvmOptionsAndEnvironment() throws Exception {
    List<String> found =
        findings(
            JvmFacts.class,
            options(
                "-Dmapreduce.map.java.opts=-Xmx200m -Dwho=@taskid@",
                "-Dmapreduce.map.env=FIRST=one,SECOND=$HOME/two",
                "-Dmapreduce.map.env.THIRD=a,b"));

    assertThat(Integer.parseInt(found.get(0))).isBetween(150, 200);
    assertThat(found.get(1)).matches("attempt_.*_m_000000_0");
    assertThat(found.subList(2, 5)).containsExactly("one", System.getenv("HOME") + "/two", "a,b");
  }

  @Test
  void fallsBackToTheOldKeysAndSizesTheHeapFromTheTasksMemory() throws Exception {
    List<String> found =
        findings(
            JvmFacts.class,
            options(
                "-Dmapred.child.java.opts=-Dwho=old",
                "-Dmapred.child.env=FIRST=old",
                "-Dmapreduce.map.memory.mb=500"));

    assertThat(Integer.parseInt(found.get(0))).isBetween(340, 400);
    assertThat(found.subList(1, 3)).containsExactly("old", "old");
  }

  @Test
  void letsOldJarsReflectIntoTheJdk() throws Exception {
    assertThat(findings(Reflection.class, job -> {}))
        .containsExactly("true", "true", "true", "true");
  }

  @Test
  void passesOnTheSubmittersNameSecretsAndTokens() throws Exception {
    JobSetup credentials =
        job -> {
          job.getCredentials().addSecretKey(new Text("password"), "sesame".getBytes(UTF_8));
          job.getCredentials()
              .addToken(
                  new Text("ticket"),
                  new Token<>(new byte[] {1}, new byte[] {2}, new Text("kind"), new Text("shop")));
        };
    PrivilegedExceptionAction<List<String>> submit = () -> findings(Identity.class, credentials);

    assertThat(UserGroupInformation.createRemoteUser("ada").doAs(submit))
        .containsExactly("ada", "ada", "sesame", "sesame", "shop");
  }

  static final class Surroundings extends Probe {
    @Override
    List<?> look(Context context) {
      Configuration configuration = context.getConfiguration();
      return Arrays.asList(
          configuration.get("mapred.job.id"),
          configuration.get("mapred.tip.id"),
          configuration.get("mapred.task.id"),
          configuration.get("mapred.task.is.map"),
          configuration.get("mapred.task.partition"),
          configuration.get(MRJobConfig.APPLICATION_ATTEMPT_ID),
          new File(configuration.get(MRJobConfig.JOB_LOCAL_DIR)).isDirectory(),
          new File(configuration.getStrings(MRConfig.LOCAL_DIR)[0]).isDirectory(),
          new File("job.xml").isFile(),
          new File("job.jar/job.jar").isFile(),
          new File(System.getProperty("java.io.tmpdir")).isDirectory());
    }
  }

  static final class JvmFacts extends Probe {
    @Override
    List<?> look(Context context) {
      return Arrays.asList(
          Runtime.getRuntime().maxMemory() >> 20,
          System.getProperty("who"),
          System.getenv("FIRST"),
          System.getenv("SECOND"),
          System.getenv("THIRD"));
    }
  }

  static final class Reflection extends Probe {
    @Override
    List<?> look(Context context) throws NoSuchFieldException {
      return List.of(
          String.class.getDeclaredField("value").trySetAccessible(),
          ArrayList.class.getDeclaredField("size").trySetAccessible(),
          java.nio.Buffer.class.getDeclaredField("address").trySetAccessible(),
          URI.class.getDeclaredField("path").trySetAccessible());
    }
  }

  static final class Identity extends Probe {
    @Override
    List<?> look(Context context) throws IOException {
      UserGroupInformation user = UserGroupInformation.getCurrentUser();
      return List.of(
          user.getUserName(),
          context.getUser(),
          new String(context.getCredentials().getSecretKey(new Text("password")), UTF_8),
          new String(user.getCredentials().getSecretKey(new Text("password")), UTF_8),
          context.getCredentials().getToken(new Text("ticket")).getService());
    }
  }
}
