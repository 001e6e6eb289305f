// A C++ game: it includes every header that an embedder needs, and links with each library.
#include <ges/compiler.h>
#include <ges/ges.h>
#include <ges/json.h>
#include <ges/plugin.h>

#include <iostream>
#include <memory>
#include <string>

int main()
{
    const std::string rules = "on initialization { publish Ready(answer: 6 * 7) }";
    const GesSource source{"rules.ges", rules.data(), rules.size()};
    GesProgram *compiled = nullptr;
    if (ges_compile(&source, 1, nullptr, nullptr, &compiled) != GES_OK)
        return 1;
    const std::unique_ptr<GesProgram, void (*)(GesProgram *)> program(compiled,
                                                                      ges_program_release);

    GesHostOptions options = ges_host_defaults();
    options.sink.publish = [](void *, GesValue message) {
        const GesOutput output{[](void *, const char *bytes, size_t size) {
                                   return !(std::cout << std::string(bytes, size)).fail();
                               },
                               nullptr};
        const GesStatus status =
            ges_json_write_message(nullptr, GES_JSON_PLAIN, message, nullptr, &output);
        return status == GES_OK ? GES_SINK_ACCEPTED : GES_SINK_FAILED;
    };
    GesHost *made = nullptr;
    if (ges_host_new(&options, &made) != GES_OK)
        return 1;
    const std::unique_ptr<GesHost, void (*)(GesHost *)> host(made, ges_host_release);
    return ges_host_load(host.get(), program.get(), nullptr, nullptr, nullptr) != GES_OK ||
           ges_host_start(host.get()).state != GES_RUN_COMPLETED;
}
