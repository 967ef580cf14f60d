import { addressClass } from './address-class.js';

const classes = {
  public: '8.8.8.8 172.32.0.1 100.128.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808',
  loopback: '127.0.0.1 127.255.0.9 ::1 ::ffff:127.0.0.1 ::ffff:7f00:1 64:ff9b::7f00:1',
  private: '10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 100.64.0.1 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1',
  'link-local': '169.254.0.1 fe80::1 fe80::1%br-0.1 ::ffff:a9fe:1',
  reserved:
    '0.0.0.0 0.1.2.3 224.0.0.1 240.0.0.1 255.255.255.255 192.0.0.8 198.18.0.1 203.0.113.1 ' +
    ':: ::7f00:1 ff02::1 fec0::1 2002:7f00:1:: 2001::1 2001:db8::1 64:ff9b:1::1 ::ffff:0:7f00:1 4000::1',
};

test.each(Object.entries(classes))('knows %s addresses', (name, addresses) => {
  expect(addresses.split(' ').filter((address) => addressClass(address) !== name)).toEqual([]);
});
