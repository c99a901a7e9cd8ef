package dev.drover.product.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.CommandResult;
import dev.drover.harness.Product;
import dev.drover.harness.TestCluster;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Credentials as the operator and users handle them, through the commands alone. */
class CredentialsIT {
  private final TestCluster cluster = TestCluster.shared();

  @TempDir Path folder;

  @Test
  void aCredentialOwnsItsJobsAloneUntilItIsRevoked() {
    issue("ann").requireSuccess();
    issue("bob").requireSuccess();
    List<Object> count =
        List.of("jar", Product.exampleJar("wordcount"), "-Dmapreduce.job.user.name=bob");
    String job =
        as("ann", count, Product.exampleData("text"), folder.resolve("out"))
            .requireSuccess()
            .jobIds()
            .get(0);

    assertThat(cluster.drover("job", "status", job, "--json").requireSuccess().out())
        .containsPattern("\"owner\": *\"ann\"");
    as("ann", "job", "logs", job).requireSuccess();
    for (String command : List.of("logs", "kill")) {
      assertRefused(as("bob", "job", command, job), "ann");
    }

    cluster.drover("credentials", "revoke", "ann").requireSuccess();

    assertRefused(as("ann", "job", "status", job), "revoked");
    assertThat(cluster.drover("credentials", "list").out())
        .containsPattern("(?m)^user +bob$")
        .doesNotContainPattern("(?m)^user +ann$");
  }

  @Test
  void mistakesAreRefused() {
    assertRefused(issue("two words"), "cannot be a name");
    assertRefused(cluster.drover("credentials", "issue", "cy", "-o", folder), "exists");
    assertRefused(cluster.drover("credentials", "revoke", "cy"), "No credential has the name");
  }

  private CommandResult issue(String name) {
    return cluster.drover("credentials", "issue", name, "--output", folder.resolve(name));
  }

  private CommandResult as(String user, Object... arguments) {
    return cluster
        .script("drover", arguments)
        .environment("DROVER_CREDENTIAL", folder.resolve(user))
        .run();
  }

  private static void assertRefused(CommandResult result, String reason) {
    assertThat(result.exitCode()).as(result.toString()).isNotZero();
    assertThat(result.err().lines()).singleElement().asString().contains(reason);
  }
}
