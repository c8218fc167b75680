package io.millrace.functions.deployment.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.api.Decoder;
import io.millrace.functions.internal.AroundTransaction;
import io.millrace.functions.internal.CallWrapper;
import io.millrace.functions.internal.FunctionDescription;
import io.millrace.functions.internal.Functions;
import io.millrace.functions.internal.FunctionsConfig;
import io.millrace.functions.internal.FunctionsRecorder;
import io.millrace.functions.internal.LoadedApp;
import io.millrace.functions.internal.ProgrammingModel;
import io.millrace.functions.internal.TestHook;
import io.millrace.functions.internal.TriggerProvider;
import io.millrace.spi.Inlet;
import io.millrace.spi.Outlet;
import io.quarkus.arc.deployment.AdditionalBeanBuildItem;
import io.quarkus.arc.deployment.AnnotationsTransformerBuildItem;
import io.quarkus.arc.deployment.AutoAddScopeBuildItem;
import io.quarkus.arc.deployment.BeanDiscoveryFinishedBuildItem;
import io.quarkus.arc.deployment.InvokerFactoryBuildItem;
import io.quarkus.arc.deployment.UnremovableBeanBuildItem;
import io.quarkus.arc.processor.BeanInfo;
import io.quarkus.arc.processor.BuiltinScope;
import io.quarkus.builder.item.SimpleBuildItem;
import io.quarkus.deployment.Capabilities;
import io.quarkus.deployment.Capability;
import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.annotations.ExecutionTime;
import io.quarkus.deployment.annotations.Record;
import io.quarkus.deployment.builditem.CombinedIndexBuildItem;
import io.quarkus.deployment.builditem.RunTimeConfigurationDefaultBuildItem;
import io.quarkus.deployment.builditem.nativeimage.ReflectiveClassBuildItem;
import io.quarkus.deployment.builditem.nativeimage.ReflectiveHierarchyBuildItem;
import io.quarkus.deployment.recording.RecorderContext;
import io.quarkus.jackson.ObjectMapperCustomizer;
import io.quarkus.runtime.RuntimeValue;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.enterprise.invoke.Invoker;
import java.lang.constant.ClassDesc;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.jandex.AnnotationTransformation;
import org.jboss.jandex.DotName;

/** The build steps that turn annotated methods into the {@link Functions} bean. */
class FunctionsProcessor {
    @BuildStep
    AutoAddScopeBuildItem makeBeansOfTheirClasses(List<BindingAnnotationBuildItem> annotations) {
        DotName[] triggers = annotations.stream()
                .filter(item -> item.role.isTrigger())
                .map(item -> item.annotation)
                .toArray(DotName[]::new);
        return AutoAddScopeBuildItem.builder()
                .containsAnnotations(triggers)
                .defaultScope(BuiltinScope.SINGLETON)
                .reason("It holds a Millrace function")
                .build();
    }

    @BuildStep
    void findFunctions(
            CombinedIndexBuildItem index,
            List<BindingAnnotationBuildItem> annotations,
            List<BodyTypeBuildItem> bodies,
            BeanDiscoveryFinishedBuildItem discovery,
            BuildProducer<FunctionBuildItem> functions) {
        new FunctionFinder(
                        index.getComputingIndex(),
                        annotations,
                        bodies,
                        discovery.beanStream().classBeans().collect())
                .find(index.getIndex().getKnownClasses())
                .forEach(functions::produce);
    }

    @BuildStep
    void keepWhatIsLookedUp(List<FunctionBuildItem> functions, BuildProducer<UnremovableBeanBuildItem> unremovable) {
        unremovable.produce(UnremovableBeanBuildItem.beanTypes(
                Decoder.class,
                Outlet.Provider.class,
                Inlet.Provider.class,
                ProgrammingModel.class,
                TriggerProvider.class,
                TestHook.class,
                LoadedApp.class,
                ObjectMapperCustomizer.class,
                CallWrapper.class,
                ObjectMapper.class));
        functions.forEach(function -> unremovable.produce(
                UnremovableBeanBuildItem.beanClassNames(function.description().className())));
    }

    /** For a native executable: each function's method, and all that it takes and gives. */
    @BuildStep
    void registerPayloads(
            List<FunctionBuildItem> functions,
            BuildProducer<ReflectiveClassBuildItem> classes,
            BuildProducer<ReflectiveHierarchyBuildItem> payloads) {

        functions.stream().flatMap(function -> function.methods().stream()).forEach(method -> {
            classes.produce(ReflectiveClassBuildItem.builder(
                            method.declaringClass().name().toString())
                    .methods()
                    .build());
            Stream.concat(Stream.of(method.returnType()), method.parameterTypes().stream())
                    .forEach(type -> payloads.produce(ReflectiveHierarchyBuildItem.builder(type)
                            .ignoreTypePredicate(name -> name.toString()
                                            .matches("(java|io\\.millrace\\.api|io\\.smallrye|com\\.microsoft)\\..*")
                                    || ReflectiveHierarchyBuildItem.DefaultIgnoreTypePredicate.INSTANCE.test(name))
                            .source("Millrace function " + method.name())
                            .build()));
        });
    }

    /** Without a key for the name, Quarkus cannot tell an environment variable's hyphens from its dots, and ignores it. */
    @BuildStep
    void declareTheirNames(
            List<FunctionBuildItem> functions, BuildProducer<RunTimeConfigurationDefaultBuildItem> defaults) {
        functions.forEach(function -> defaults.produce(new RunTimeConfigurationDefaultBuildItem(
                "millrace.functions." + function.description().name() + ".max-concurrency",
                FunctionsConfig.MAX_CONCURRENCY)));
    }

    @BuildStep
    @Record(ExecutionTime.RUNTIME_INIT)
    RecordedFunctionsBuildItem recordFunctions(
            List<FunctionBuildItem> functions,
            BeanDiscoveryFinishedBuildItem discovery,
            InvokerFactoryBuildItem invokerFactory,
            FunctionsRecorder recorder,
            RecorderContext context) {
        Map<String, RuntimeValue<Invoker<Object, Object>>> invokers = new TreeMap<>();
        Map<String, FunctionDescription> byName = new HashMap<>();
        for (FunctionBuildItem function : functions) {
            FunctionDescription other = byName.put(function.description().name(), function.description());
            if (other != null) {
                throw new ConfigurationException("Two functions or channels are named '%s', in %s and %s. Rename one."
                        .formatted(
                                other.name(),
                                other.className(),
                                function.description().className()));
            }
            if (!function.description().model().equals(FunctionDescription.BEAN_MODEL)) {
                continue;
            }
            BeanInfo bean = discovery
                    .beanStream()
                    .filter(candidate -> candidate
                            .getIdentifier()
                            .equals(function.description().beanId()))
                    .firstResult()
                    .orElseThrow();
            List<FunctionDescription> parts = function.description().parts();
            for (int i = 0; i < parts.size(); i++) {
                ClassDesc invoker = invokerFactory
                        .createInvoker(bean, function.methods().get(i))
                        .build()
                        .getClassDesc();
                String className = invoker.packageName().isEmpty()
                        ? invoker.displayName()
                        : invoker.packageName() + "." + invoker.displayName();
                invokers.put(parts.get(i).signature(), context.newInstance(className));
            }
        }
        return new RecordedFunctionsBuildItem(recorder.functions(
                functions.stream().map(FunctionBuildItem::description).toList(), invokers));
    }

    /** Marks transactional functions for the interceptor that rolls a failed call back. */
    @BuildStep
    void rollBackFailedCalls(
            Capabilities capabilities,
            List<BindingAnnotationBuildItem> annotations,
            BuildProducer<AdditionalBeanBuildItem> beans,
            BuildProducer<AnnotationsTransformerBuildItem> transformers) {
        if (capabilities.isPresent(Capability.TRANSACTIONS)) {
            beans.produce(new AdditionalBeanBuildItem(
                    AroundTransaction.class.getPackageName() + ".RollbackInterceptor",
                    AroundTransaction.Covered.class.getName()));
            transformers.produce(new AnnotationsTransformerBuildItem(AnnotationTransformation.forMethods()
                    .whenMethod(method -> annotations.stream()
                            .anyMatch(item -> item.role.isTrigger() && method.hasDeclaredAnnotation(item.annotation)))
                    .whenMethod(method -> method.hasDeclaredAnnotation(AroundTransaction.TRANSACTIONAL)
                            || method.declaringClass().hasDeclaredAnnotation(AroundTransaction.TRANSACTIONAL))
                    .transform(method -> method.add(AroundTransaction.Covered.class))));
        }
    }

    static final class RecordedFunctionsBuildItem extends SimpleBuildItem {
        final Supplier<Functions> functions;

        RecordedFunctionsBuildItem(Supplier<Functions> functions) {
            this.functions = functions;
        }
    }
}
