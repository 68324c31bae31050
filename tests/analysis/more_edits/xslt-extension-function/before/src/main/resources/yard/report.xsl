<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:f="xalan://yard.xsl.Functions">
  <xsl:output method="text"/>
  <xsl:template match="/bay">
    <xsl:value-of select="f:bay-label(string(.))"/>
  </xsl:template>
</xsl:stylesheet>
