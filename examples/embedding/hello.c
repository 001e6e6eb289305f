/* The smallest embedding: cc hello.c $(pkg-config --cflags --libs ges-compiler) */
#include <ges/compiler.h>
#include <ges/ges.h>
#include <stdio.h>

static void show(GesCall *call, GesValue message, void *user)
{
    (void)call, (void)user;
    printf("hp %d\n", (int)ges_as_integer(ges_lookup(message, "hp")));
}

int main(void)
{
    static const char rules[] = "on Hit(amount) { emit Damaged(hp: 20 - amount) }";
    GesProgram *program = NULL;
    GesHost *host = NULL;
    GesValue hit = ges_new_signature(NULL, "Hit(amount)"), amount = ges_integer(7, GES_UNIT_NONE);
    bool ran = !ges_compile(&(GesSource){NULL, rules, sizeof rules - 1}, 1, NULL, NULL, &program) &&
               !ges_host_new(NULL, &host) && !ges_host_load(host, program, NULL, NULL, NULL) &&
               !ges_host_subscribe(host, &(GesSubscription){"Damaged", .handle = show}, NULL) &&
               ges_host_start(host).state == GES_RUN_COMPLETED &&
               ges_host_send(host, hit, &amount, 1, ges_nothing()) &&
               ges_host_run(host).state == GES_RUN_COMPLETED;
    ges_release(hit);
    ges_host_release(host);
    ges_program_release(program);
    return ran ? 0 : 1;
}
