package dev.drover.product.structure;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.drover.harness.Product;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which module may use what, checked on the compiled classes. */
class ModuleDependencyIT {
  /** Hadoop's own engine: its tasks, shuffle and runners, and YARN. */
  private static final String HADOOPS_ENGINE =
      "org\\.apache\\.hadoop\\.(mapred\\.(MapTask|ReduceTask|LocalJobRunner|YarnChild|YARNRunner|ShuffleHandler|IFile|Merger)(\\$.*)?"
          + "|mapreduce\\.task\\.reduce\\..*|mapreduce\\.v2\\.app\\..*|yarn\\..*)";

  @ParameterizedTest
  @CsvSource({
    // folder, own package, the other Drover packages it may use, whether it may use Hadoop
    "protocol,           protocol,    '',                                  false",
    "jobtracker,         jobtracker,  protocol,                            false",
    "tasktracker/daemon, tasktracker, protocol,                            false",
    "admin,              admin,       protocol|jobtracker|tasktracker,     false",
    "patches,            patches,     '',                                  true",
    "bridge,             bridge,      protocol,                            true",
    "tasktracker/child,  child,       protocol|bridge|patches,             true",
    "client,             client,      protocol|bridge,                     true",
    "testkit,            testkit,     client,                              true",
    "examples,           examples,    '',                                  true",
  })
  void usesOnlyWhatItMay(String folder, String own, String others, boolean mayUseHadoop) {
    JavaClasses module = classesOf(folder);

    classes().should().resideInAPackage("dev.drover." + own + "..").check(module);
    forbid("dev\\.drover\\.(?!(" + own + "|" + others + ")\\.).*", module);
    forbid(mayUseHadoop ? HADOOPS_ENGINE : "org\\.apache\\.hadoop\\..*", module);
  }

  @Test
  void theChildTakesMessagesFromTheProtocolButNoRpc() {
    forbid(
        "io\\.(grpc|netty)\\..*|dev\\.drover\\.protocol\\.(rpc\\..*|.*Grpc.*)",
        classesOf("tasktracker/child"));
  }

  @Test
  void theExamplesUseHadoopAlone() {
    forbid(
        "(?!java\\.|org\\.apache\\.hadoop\\.|dev\\.drover\\.examples\\.|\\[).*\\..*",
        classesOf("examples"));
  }

  private static JavaClasses classesOf(String folder) {
    // The patches module also holds the Hadoop classes that it has rewritten.
    return new ClassFileImporter()
        .withImportOption(location -> !location.contains("/classes/org/apache/hadoop/"))
        .importPath(Product.home().resolve(folder).resolve("target/classes"));
  }

  private static void forbid(String classNames, JavaClasses module) {
    noClasses().should().dependOnClassesThat().haveNameMatching(classNames).check(module);
  }
}
