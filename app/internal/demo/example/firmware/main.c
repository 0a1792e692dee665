/* Measures once a minute and sends the reading. */
#include <stdbool.h>
#include <stdint.h>

#define SENSOR_ADDRESS 0x45
#define PERIOD_SECONDS 60

/* From the radio module's library. */
bool i2c_read(uint8_t address, uint8_t *data, unsigned length);
void radio_send(const uint8_t *data, unsigned length);
void sleep_seconds(unsigned seconds);

int main(void)
{
    for (;;) {
        uint8_t reading[4];

        if (i2c_read(SENSOR_ADDRESS, reading, sizeof reading)) {
            radio_send(reading, sizeof reading);
        }
        sleep_seconds(PERIOD_SECONDS);
    }
}
